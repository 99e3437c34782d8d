// Moodle's player. scorm-again checks each call against SCORM 1.2, and this adds Moodle's own rules
// for sending values. moodle.py is the server, and puts the learner's record in the address.

const WRITABLE = [
  "cmi.core.lesson_status",
  "cmi.core.lesson_location",
  "cmi.core.exit",
  "cmi.core.score.raw",
  "cmi.suspend_data",
];
const { record, launch } = JSON.parse(decodeURIComponent(location.search.slice(1)));
const runtime = new Scorm12API({ logLevel: 5 });
runtime.loadFromFlattenedJSON(record);
const values = { ...record };
const sent = { ...record };

/** Only changed values are sent, and they count as sent whatever becomes of the request. */
function send() {
  const changed = WRITABLE.filter((name) => values[name] !== sent[name]);
  const body = JSON.stringify(Object.fromEntries(changed.map((name) => [name, values[name]])));
  Object.assign(sent, values);
  const request = new XMLHttpRequest();
  request.open("POST", "/track", false);
  try {
    request.send(body);
    return String(request.status === 200);
  } catch {
    // Offline or while the page closes, Moodle falls back to a beacon, and reports success.
    navigator.sendBeacon("/track", body);
    return "true";
  }
}

window.finishes = 0;
window.API = {
  LMSInitialize: (empty) => runtime.LMSInitialize(empty),
  LMSGetValue: (name) => runtime.LMSGetValue(name),
  LMSGetLastError: () => runtime.LMSGetLastError(),
  LMSSetValue(name, value) {
    const answer = runtime.LMSSetValue(name, value);
    if (answer === "true") values[name] = value;
    return answer;
  },
  LMSCommit: (empty) => (runtime.LMSCommit(empty) === "true" ? send() : "false"),
  LMSFinish(empty) {
    if (runtime.LMSFinish(empty) !== "true") return "false";
    if (values["cmi.core.lesson_status"] === "not attempted") {
      values["cmi.core.lesson_status"] = "completed";
    }
    const answer = send();
    window.finishes++;
    return answer;
  },
};
document.querySelector("iframe").src = launch;

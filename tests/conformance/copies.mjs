// Real copies of the replicas lab's packing list. `edit` returns the change to send.

import jsonpatch from "fast-json-patch";
import * as Y from "yjs";
import { copies } from "./yjs_list.mjs";

function yjsCopy(doc) {
  const [items, fields] = [doc.getArray("items"), doc.getMap("fields")];
  return {
    edit([verb, value]) {
      let change;
      doc.once("update", (update) => {
        change = update;
      });
      if (verb === "add") items.insert(0, [value]);
      if (verb === "remove") items.delete(items.toArray().indexOf(value));
      if (verb === "set") fields.set("socks", value);
      return change;
    },
    receive: (change) => Y.applyUpdate(doc, change),
    read: () => [...items.toArray(), `socks: ${fields.get("socks")}`],
  };
}

function patchedCopy() {
  const doc = { items: ["tent", "stove"], socks: "1" };
  function receive(patch) {
    try {
      jsonpatch.applyPatch(doc, patch, true);
    } catch (error) {
      if (error.name !== "OPERATION_PATH_UNRESOLVABLE") throw error;
    }
  }
  return {
    edit([verb, value]) {
      const operation = {
        add: { op: "add", path: "/items/0", value },
        remove: { op: "remove", path: `/items/${doc.items.indexOf(value)}` },
        set: { op: "replace", path: "/socks", value },
      }[verb];
      receive([operation]);
      return [operation];
    },
    receive,
    read: () => [...doc.items, `socks: ${doc.socks}`],
  };
}

/** What each copy holds after each of its steps. A step is a sender and a receiver. */
export function play(design, edits, steps) {
  const all = design === "crdt" ? copies(edits.length).map(yjsCopy) : edits.map(patchedCopy);
  const [changes, held] = [[], edits.map(() => [])];
  for (const [sender, receiver] of steps) {
    if (sender === receiver) changes[sender] = all[sender].edit(edits[sender]);
    else all[receiver].receive(changes[sender]);
    held[receiver].push(all[receiver].read());
  }
  return held;
}

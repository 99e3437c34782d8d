// Copies of a packing list that exchange Yjs updates.

import * as Y from "yjs";

export function crossingUpdates(ana, ben) {
  // region crdt
  const [toBen, toAna] = [[], []];
  ana.once("update", (update) => toBen.push(update));
  ben.once("update", (update) => toAna.push(update));

  // You give a position, but the update holds the item's id.
  ana.getArray("items").insert(0, ["hat"]);
  ben.getArray("items").delete(1);

  for (const update of toAna) Y.applyUpdate(ana, update);
  for (const update of toBen) Y.applyUpdate(ben, update);
  return [ana, ben].map((doc) => doc.getArray("items").toArray());
  // hat, tent in both
  // endregion
}

/** Copies of one first list. Copies that each inserted it would end with every item twice. */
export function copies(count) {
  const docs = Array.from({ length: count }, (_, n) =>
    Object.assign(new Y.Doc(), { clientID: n + 1 }),
  );
  const [first, ...others] = docs;
  first.getArray("items").insert(0, ["tent", "stove"]);
  first.getMap("fields").set("socks", "1");
  for (const doc of others) Y.applyUpdate(doc, Y.encodeStateAsUpdate(first));
  return docs;
}

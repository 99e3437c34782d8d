// Copies of a packing list that exchange JSON Patches.

import jsonpatch from "fast-json-patch";

const { applyPatch } = jsonpatch;

export function crossingPatches() {
  // region positions
  const ana = { items: ["tent", "stove"] };
  const ben = { items: ["tent", "stove"] };
  const addHat = [{ op: "add", path: "/items/0", value: "hat" }];
  const removeStove = [{ op: "remove", path: "/items/1" }];

  // Each applies their own patch first, and then the other's.
  applyPatch(ana, [...addHat, ...removeStove], true);
  applyPatch(ben, [...removeStove, ...addHat], true);
  return [ana.items, ben.items]; // hat, stove and hat, tent
  // endregion
}

export function guardedPatch() {
  // region guard
  const ana = { items: ["hat", "tent", "stove"] };
  const removeStove = [
    { op: "test", path: "/items/1", value: "stove" },
    { op: "remove", path: "/items/1" },
  ];
  try {
    applyPatch(ana, removeStove, true);
  } catch (error) {
    return [error.name, ana.items]; // The tent stays. So does the stove.
  }
  // endregion
}

export { compare, type CompareOptions, type CompareResult, compareSync } from "./compare.js";
export { compareFolders, type FolderOptions, type FolderResult, type Pair } from "./folders.js";
export * from "./types.js";

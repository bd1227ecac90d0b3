import type { Bytes, Quat, QuatLike, Vec3, Vec3Like } from "../types.js";

/** A message as a request gives it: any field may be left out. */
export type Init<T> = T extends Vec3
  ? Vec3Like
  : T extends Quat
    ? QuatLike
    : T extends Uint8Array
      ? Bytes
      : T extends (infer Item)[]
        ? readonly Init<Item>[]
        : T extends object
          ? { readonly [Field in keyof T]?: Init<T[Field]> }
          : T;

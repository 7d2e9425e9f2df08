/** The path of a picture's file, or its bytes. */
export type Picture = string | URL | ArrayBufferView | ArrayBuffer;

export type Metric = "exact" | "pixelmatch" | "oklab" | "perceptual" | "psnr" | "ssim";

export interface Size {
  width: number;
  height: number;
}

export interface Area extends Size {
  x: number;
  y: number;
}

/** What counts as a difference, as for `pixcl diff`. */
export interface Criteria {
  /** By default "exact". */
  metric?: Metric;
  /** The colour distance that passes, by default 0.1; or the lowest score that passes. */
  threshold?: number;
  /** Count anti-aliased pixels too. */
  includeAA?: boolean;
  /** Areas that are neither counted nor scored. */
  ignore?: readonly Area[];
  /** How many different pixels pass, such as 20 or "0.5%". */
  allow?: number | `${number}%`;
}

export interface Comparison {
  /** "same" also if the difference is allowed. */
  status: "same" | "changed" | "resized";
  differentPixels: number;
  /** Past the threshold, but excused. */
  antialiasedPixels: number;
  /** The larger width times the larger height. */
  totalPixels: number;
  /** 1 - differentPixels / totalPixels. */
  similarity: number;
  /** Of "psnr" and "ssim". It is null if the sizes differ, and for "psnr" if nothing does. */
  score?: number | null;
  /** The largest change of any pixel that is not ignored, with 255 as full scale. */
  maxDifference: { red: number; green: number; blue: number; alpha: number };
  /** Around the different pixels. */
  box: Area | null;
  /** Null only for a file that lacks `page`. */
  baselineSize: Size | null;
  testSize: Size | null;
  /** Only for files of several pictures: the first that differs, and how many there are. */
  page?: number;
  baselinePages?: number;
  testPages?: number;
  seconds: number;
}

export type ErrorCode = "argument" | "io" | "format" | "limit" | "memory" | "device" | "failed";

/** Trouble, such as a damaged picture. A difference is not an error. */
export class PixclError extends Error {
  override readonly name = "PixclError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

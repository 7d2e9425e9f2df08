export interface SnapshotNames {
  testPath: string;
  currentTestName: string;
  counter: number;
  defaultIdentifier: string;
}

/** The options of jest-image-snapshot, with its defaults. */
export interface MatchImageSnapshotOptions {
  customDiffConfig?: {
    /** The colour distance that passes, by default 0.01. */
    threshold?: number;
    /** Count anti-aliased pixels too. */
    includeAA?: boolean;
    /** Draw only the different pixels, in white on black. */
    diffMask?: boolean;
    /** Colours, and the settings of ssim.js, have no effect. */
    [other: string]: unknown;
  };
  /** With "ssim", (1 - score) of the pixels count as different. */
  comparisonMethod?: "pixelmatch" | "ssim";
  /** How much difference passes, by default none. */
  failureThreshold?: number;
  /** "percent" makes that a share from 0 to 1. By default "pixel". */
  failureThresholdType?: "pixel" | "percent";
  /** The sigma of a Gaussian blur of both pictures, in pixels. */
  blur?: number;
  /** Pad the pictures to one size, where they would otherwise fail. */
  allowSizeMismatch?: boolean;

  /** The baseline's name, without ".png". */
  customSnapshotIdentifier?: string | ((names: SnapshotNames) => string | null | undefined);
  /** By default `__image_snapshots__`, beside the test file. */
  customSnapshotsDir?: string;
  /** By default `__diff_output__`, in the baselines' folder. */
  customDiffDir?: string;
  storeReceivedOnFailure?: boolean;
  /** By default `__received_output__`, in the baselines' folder. */
  customReceivedDir?: string;
  /** By default "-received". */
  customReceivedPostfix?: string;
  /** When updating, also replace baselines that pass. */
  updatePassedSnapshot?: boolean;
  /** A CommonJS module whose `onBeforeWriteToDisc` returns the bytes to write for each file. */
  runtimeHooksPath?: string;

  /** How the baseline, the difference and the received picture are joined. */
  diffDirection?: "horizontal" | "vertical";
  /** Draw the difference without the other two. */
  onlyDiff?: boolean;
  /** Put that drawing in the message, as a data URL. */
  dumpDiffToConsole?: boolean;
  /** The same, but shown as a picture in iTerm2 and WezTerm. */
  dumpInlineDiffToConsole?: boolean;

  /** These have no effect: messages are plain, and no process is started for a comparison. */
  noColors?: boolean;
  runInProcess?: boolean;
  maxChildProcessBufferSizeInBytes?: number;
}

/** An option that is undefined leaves the common one in force. */
export function overlaid<Options extends object>(common: Options, own: Options): Options {
  const set = Object.entries(own).filter(([, value]) => value !== undefined);
  return { ...common, ...Object.fromEntries(set) };
}

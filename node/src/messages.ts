// The messages of `pixcl serve`: the number of parts, and then each one's size and bytes.

export const LARGEST_PART = 2 ** 30;
const NUMBER_SIZE = 4;

function encodeNumber(number: number): Buffer {
  const bytes = Buffer.alloc(NUMBER_SIZE);
  bytes.writeUInt32LE(number);
  return bytes;
}

/** The pieces to write, in order. */
export function encode(parts: readonly Uint8Array[]): Uint8Array[] {
  return [
    encodeNumber(parts.length),
    ...parts.flatMap((part) => [encodeNumber(part.length), part]),
  ];
}

/** Finds the messages in a stream, however it is cut into chunks. */
export class Decoder {
  #chunks: Buffer[] = [];
  #held = 0;
  #count: number | undefined;
  #size: number | undefined;
  #parts: Buffer[] = [];

  /** Yields the messages that `chunk` completes. */
  *push(chunk: Buffer): Generator<Buffer[]> {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    while (this.#held >= (this.#size ?? NUMBER_SIZE)) {
      const bytes = this.#take(this.#size ?? NUMBER_SIZE);
      if (this.#count === undefined) {
        this.#count = bytes.readUInt32LE();
      } else if (this.#size === undefined) {
        this.#size = bytes.readUInt32LE();
      } else {
        this.#parts.push(bytes);
        this.#size = undefined;
      }
      if (this.#parts.length === this.#count) {
        this.#count = undefined;
        yield this.#parts.splice(0);
      }
    }
  }

  #take(size: number): Buffer {
    const [first, second] = this.#chunks;
    const all = first && !second ? first : Buffer.concat(this.#chunks);
    this.#chunks = [all.subarray(size)];
    this.#held -= size;
    return all.subarray(0, size);
  }
}

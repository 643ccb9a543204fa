// An audio worklet that posts the microphone's samples in blocks of about a twentieth of a second.
const BLOCK_SAMPLES = 2048;

class Capture extends AudioWorkletProcessor {
  readonly #block = new Float32Array(BLOCK_SAMPLES);
  #filled = 0;

  process([[samples = new Float32Array()]]: Float32Array[][]): boolean {
    for (const sample of samples) {
      this.#block[this.#filled] = sample;
      this.#filled = (this.#filled + 1) % BLOCK_SAMPLES;
      if (this.#filled === 0) this.port.postMessage(this.#block);
    }
    return true;
  }
}

registerProcessor('capture', Capture);

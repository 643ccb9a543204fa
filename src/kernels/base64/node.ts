/** The bytes of an asset that the build embedded. */
export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  return Buffer.from(text, 'base64');
}

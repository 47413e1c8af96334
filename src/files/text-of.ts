/** A file's text for a prompt, with no byte-order mark and with LF line ends. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

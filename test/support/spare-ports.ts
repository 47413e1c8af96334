import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/**
 * Free ports, for a program that has to be told which to listen on. They are below the range that the system hands
 * out, so no other test's server or connection takes one before the program does.
 */
export async function sparePorts(count: number): Promise<number[]> {
  const ports = new Set<number>();
  while (ports.size < count) {
    const port = randomInt(20_000, 30_000);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
      await once(server.close(), "close");
      ports.add(port);
    } catch (error) {
      if (error.code !== "EADDRINUSE") throw error;
    }
  }
  return [...ports];
}

import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";

export async function listenLocally(): Promise<{ server: Server; port: number }> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, port: (server.address() as AddressInfo).port };
}

export async function freePort(): Promise<number> {
  const { server, port } = await listenLocally();
  server.close();
  return port;
}

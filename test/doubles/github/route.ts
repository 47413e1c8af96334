import type { paths } from "@octokit/openapi-types";
import type { Reply } from "./exchange.ts";
import type { Permission, World } from "./world.ts";

type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : never;
type Field<T, Key extends PropertyKey> = Key extends keyof T ? NonNullable<T[Key]> : never;
type Success<Operation> = Json<Field<Field<Operation, "responses">, 200 | 201>>;
type Parameters<Operation, Kind extends string> = keyof Field<Field<Operation, "parameters">, Kind>;
/** Some of a schema's fields, at any depth. */
type Served<T> = T extends object ? { [Key in keyof T]?: Served<T[Key]> } : T;

interface Call<Operation> {
  world: World;
  by: string;
  params: Record<Parameters<Operation, "path">, string>;
  query: Partial<Record<Parameters<Operation, "query">, string>>;
  body: Json<Field<Operation, "requestBody">>;
  /** The page that was asked for. It also sets the Link header. */
  page<T>(items: T[]): T[];
  /** Answers with something other than the operation's JSON. */
  reply(reply: Reply): undefined;
}

export interface Route {
  method: string;
  pattern: RegExp;
  /** What the workflow's token needs. Issues' routes serve pull requests too, under that permission. */
  permission: Permission | undefined;
  handle(call: Omit<Call<never>, "params" | "query" | "body"> & Record<"params" | "query" | "body", unknown>): unknown;
}

/** A route whose path, parameters, request and answer are all held to GitHub's OpenAPI description. */
export function route<Path extends keyof paths, Method extends "get" | "post" | "patch" | "put">(
  method: Method,
  path: Path,
  permission: Permission | undefined,
  handle: (call: Call<Field<paths[Path], Method>>) => Served<Success<Field<paths[Path], Method>>> | undefined,
): Route {
  const source = path.replace(/\{(\w+_(?:number|id))\}/g, "(?<$1>\\d+)").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
  return { method: method.toUpperCase(), pattern: new RegExp(`^${source}$`), permission, handle: handle as never };
}

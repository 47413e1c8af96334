import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{createHash as e}from"node:crypto";function n(...t){return e("sha256").update(JSON.stringify(t)).digest("hex").slice(0,20)}export{n as a};

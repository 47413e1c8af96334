import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
async function i(r,t){if(typeof t=="string")return t.length<8?t:await r.redact(t);if(typeof t!="object"||t===null)return t;if(Array.isArray(t))return await Promise.all(t.map(e=>i(r,e)));let s=Object.entries(t).map(async([e,n])=>[e,await i(r,n)]);return Object.fromEntries(await Promise.all(s))}export{i as a};

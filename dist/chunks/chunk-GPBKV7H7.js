import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
function o({options:t},e){let n=t[e];return typeof n=="string"?n:void 0}function s({options:t},e){let n=t[e];return Array.isArray(n)?n.flatMap(r=>`${r}`.split(",").map(i=>i.trim())).filter(Boolean):void 0}export{o as a,s as b};

import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
var i=["writeFile","editFile","moveFile","deleteFile","bash"];function o(e){return e.write?.length!==0&&e.tools.some(t=>i.includes(t))}export{i as a,o as b};

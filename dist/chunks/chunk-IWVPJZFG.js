import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
function i(e,t){return new Promise((n,o)=>{e.throwIfAborted();let r=()=>o(e.reason);e.addEventListener("abort",r),Promise.resolve().then(t).then(n,o).finally(()=>e.removeEventListener("abort",r))})}export{i as a};

var t=Object.defineProperty;var c=Object.getOwnPropertyDescriptor;var m=Object.getOwnPropertyNames;var p=Object.prototype.hasOwnProperty;var u=(r,e)=>{for(var i in e)t(r,i,{get:e[i],enumerable:!0})},y=(r,e,i,n)=>{if(e&&typeof e=="object"||typeof e=="function")for(let f of m(e))!p.call(r,f)&&f!==i&&t(r,f,{get:()=>e[f],enumerable:!(n=c(e,f))||n.enumerable});return r};var b=r=>y(t({},"__esModule",{value:!0}),r);var S={};u(S,{a:()=>a});module.exports=b(S);var o=require("node:fs"),s=require("node:path");function a(r,{bare:e}){if((0,o.existsSync)((0,s.join)(r,"HEAD")))return!1;for(let i of["objects","refs","info"])(0,o.mkdirSync)((0,s.join)(r,i),{recursive:!0});return(0,o.writeFileSync)((0,s.join)(r,"config"),`[core]
	repositoryformatversion = 0
	bare = ${e}
`),(0,o.writeFileSync)((0,s.join)(r,"HEAD"),`ref: refs/heads/main
`),!0}0&&(module.exports={a});

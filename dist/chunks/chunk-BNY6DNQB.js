var o=Object.defineProperty;var d=Object.getOwnPropertyDescriptor;var l=Object.getOwnPropertyNames;var p=Object.prototype.hasOwnProperty;var u=(e,r)=>{for(var n in r)o(e,n,{get:r[n],enumerable:!0})},x=(e,r,n,t)=>{if(r&&typeof r=="object"||typeof r=="function")for(let c of l(r))!p.call(e,c)&&c!==n&&o(e,c,{get:()=>r[c],enumerable:!(t=d(r,c))||t.enumerable});return e};var f=e=>x(o({},"__esModule",{value:!0}),e);var i={};u(i,{a:()=>a});module.exports=f(i);function a(e){return new TextDecoder().decode(e).replaceAll(`\r
`,`
`)}0&&(module.exports={a});

import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as p}from"./chunk-XTBSF6KL.js";var c=2e5,a=500,f={type:"text",value:"[This result was not stored. Call the tool again if you need it.]"};async function M(s,e,o){let n=await p(o,s.map(t=>{if(t.role!=="tool")return t;let i=t.content.map(r=>r.type==="tool-result"&&e.has(r.toolName)?{...r,output:f}:r);return{...t,content:i}}));for(let t=c;;t=Math.max(a,t>>1)){let i=`[
${n.map(l=>g(l,t)).join(`,
`)}
]
`;if(i.length<=c||t===a&&n.length<=1)return i;if(t>a)continue;let r=n.slice(0,-2).findIndex(({role:l})=>l==="assistant"),u=Math.max(1,r);do n.splice(u,1);while(n[u]?.role==="tool")}}function g(s,e){let o=(s.role==="user"?Math.max(e,c/4):e)>>1;return JSON.stringify(s,(n,t)=>typeof t=="string"&&t.length>2*o&&!/signature|encrypted/i.test(n)?`${t.slice(0,o)}
[cut]
${t.slice(-o)}`.toWellFormed():t)}function m(s){return s.map(({role:e,content:o})=>{if(typeof o=="string")return{role:e,text:o};let n=o.flatMap(t=>t.type==="text"?t.text:t.type==="tool-call"?`${t.toolName} ${JSON.stringify(t.input)}`:t.type==="tool-result"&&"value"in t.output?String(t.output.value):[]);return{role:e,text:n.join(`
`)}})}async function h(s,{transcript:e}){let o=e&&(await s.readState([e])).get(e);try{let n=o?JSON.parse(o.toString()):[];return n.every(y)?n:[]}catch{return[]}}function y({role:s,content:e}){return typeof s=="string"&&(typeof e=="string"||e.every(({type:o})=>o))}export{M as a,m as b,h as c};

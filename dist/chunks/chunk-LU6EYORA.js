import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
function s(r,o){return`<data from=${JSON.stringify(r)}>
${o.trimEnd().replace(/<(?=\s*\/?\s*data\b)/gi,"<\\")}
</data>`}function f(r,o){let[a,e,i]=[o,r.length,1/0];for(let{length:n}of r.toSorted((t,l)=>t.length-l.length)){if(n>a/e){i=Math.max(200,Math.floor(a/e));break}a-=n,e-=1}return r.map(n=>{if(n.length<=i)return n;let t=Math.floor(i/2);return`${n.slice(0,t)}
[${n.length-2*t} characters cut]
${n.slice(-t)}`.toWellFormed()})}export{s as a,f as b};

var f=Object.defineProperty;var c=Object.getOwnPropertyDescriptor;var g=Object.getOwnPropertyNames;var u=Object.prototype.hasOwnProperty;var d=(t,e)=>{for(var r in e)f(t,r,{get:e[r],enumerable:!0})},m=(t,e,r,o)=>{if(e&&typeof e=="object"||typeof e=="function")for(let a of g(e))!u.call(t,a)&&a!==r&&f(t,a,{get:()=>e[a],enumerable:!(o=c(e,a))||o.enumerable});return t};var $=t=>m(f({},"__esModule",{value:!0}),t);var b={};d(b,{a:()=>i,b:()=>h});module.exports=$(b);function i(t,e){return`<data from=${JSON.stringify(t)}>
${e.trimEnd().replace(/<(?=\s*\/?\s*data\b)/gi,"<\\")}
</data>`}function h(t,e){let[r,o,a]=[e,t.length,1/0];for(let{length:l}of t.toSorted((n,s)=>n.length-s.length)){if(l>r/o){a=Math.max(200,Math.floor(r/o));break}r-=l,o-=1}return t.map(l=>{if(l.length<=a)return l;let n=Math.floor(a/2);return`${l.slice(0,n)}
[${l.length-2*n} characters cut]
${l.slice(-n)}`.toWellFormed()})}0&&(module.exports={a,b});

import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
var e=class extends Error{line;constructor(n,t){super(t),this.line=n}};function s(r,n){return r.slice(0,n).split(`
`).length}export{e as a,s as b};

import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
var i="forgeline";function o(e,n){return`<!-- forgeline:${e}:${n} -->`}function g(e,n){let[,t,r]=/^<!-- forgeline:(gate|notice):([\w-]+) -->/.exec(e)??[];return t===n?r:void 0}export{i as a,o as b,g as c};

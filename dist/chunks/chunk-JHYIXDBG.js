import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
var o="0.1.0";var r=["action.yml","bots","dist","templates"];export{o as a,r as b};

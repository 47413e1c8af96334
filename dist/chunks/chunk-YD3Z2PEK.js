import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
function t({options:o}){return!o.yes&&!o.json&&process.stdin.isTTY===!0&&process.stdout.isTTY===!0}export{t as a};

/** On a phone the agenda's rows stack, so that nothing scrolls sideways. */
export const pageStyle = `
:root {
  color-scheme: light dark;
  --page: #fafaf8; --card: #fff; --ink: #1f2328; --quiet: #59636e; --rule: #dcdfe3; --tint: #f0f1f3; --link: #0a5cc2;
  --merge: #6f42c1; --answer: #0a5cc2; --fix: #c0262d; --blocked: #8a5a00; --done: #1a7338;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111418; --card: #181c22; --ink: #e4e8ed; --quiet: #9aa4b0; --rule: #2f3640; --tint: #242a32; --link: #79b4ff;
    --merge: #c3a2ff; --answer: #79b4ff; --fix: #ff8f8a; --blocked: #e6b84f; --done: #66d088;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 60rem; margin: auto; padding: 2rem 1rem 4rem; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h1 + p, article h3 + p { margin-top: .2rem; color: var(--quiet); }
h2 { margin: 2.4rem 0 .6rem; color: var(--quiet); font-size: .85rem; letter-spacing: .06em; text-transform: uppercase; }
h3 { margin: 0; font-size: 1.1rem; }
a { color: var(--link); }
ul { margin: .3rem 0; padding-left: 1.2rem; }
li { margin: .25rem 0; }
code { padding: .1em .3em; border-radius: 4px; background: var(--tint); font: .85em ui-monospace, Menlo, monospace; }
pre { margin: .4rem 0; padding: .6rem .8rem; border-radius: 6px; background: var(--tint); white-space: pre-wrap; }
code span { display: inline-block; }
pre code { padding: 0; }
img { display: block; max-width: 100%; margin: .5rem 0; border-radius: 6px; background: #fff; }
article, table { border: 1px solid var(--rule); border-radius: 10px; background: var(--card); }
article { margin: 1rem 0; padding: 1rem 1.2rem; break-inside: avoid; }
article p { margin: .9rem 0 0; }
table { width: 100%; border-spacing: 0; }
th, td { padding: .6rem .8rem; text-align: left; vertical-align: top; }
th { color: var(--quiet); font-size: .85rem; }
td { border-top: 1px solid var(--rule); }
td:first-child, th:first-child { white-space: nowrap; }
td:last-child { width: 40%; }
td:last-child code { display: inline-block; -webkit-user-select: all; user-select: all; }
.merge, .read { color: var(--merge); } .answer { color: var(--answer); } .fix { color: var(--fix); }
.blocked { color: var(--blocked); } .done { color: var(--done); }
@media (max-width: 40rem) {
  thead { display: none; }
  table, tbody, tr, td { display: block; }
  tr { padding: .6rem .8rem; }
  tr + tr { border-top: 1px solid var(--rule); }
  td, td:last-child { width: auto; padding: .1rem 0; border: 0; }
  article { padding: .8rem; }
}
`

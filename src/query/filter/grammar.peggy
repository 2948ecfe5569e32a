// The filter language. NOT binds tightest, then AND, then OR. Keywords match in any letter case.
// scripts/build.mjs turns this file into parser.js, and syntax.ts has the types of what it returns.

Filter = _ @Or _

Or = first:And rest:(_ OR _ @And)* { return rest.length ? { type: 'or', operands: [first, ...rest] } : first; }

And = first:Not rest:(_ AND _ @Not)* { return rest.length ? { type: 'and', operands: [first, ...rest] } : first; }

Not = nots:(NOT _)* operand:Atom { return nots.length % 2 ? { type: 'not', operand } : operand; }

Atom
  = "(" _ @Or _ ")"
  / HAS _ "(" _ key:Key _ ")" { return { type: 'has', key }; }
  / key:Key _ operator:("!=" / "=") _ value:Value { return { type: 'compare', key, operator, value }; }

Key "a key" = !(AND / OR / NOT) text:$Letter+ { return { text, offset: offset() }; }

Value "a value" = text:(Quoted / Bare) { return { text, offset: offset() }; }

Quoted
  = '"' parts:("\\" @["\\] / [^"])* '"' { return parts.join(''); }
  / "'" parts:("\\" @['\\] / [^'])* "'" { return parts.join(''); }

Bare = !((AND / OR) (Space / "(" / !.)) @$([^ \t\r\n\u00A0()=!"'] [^ \t\r\n\u00A0()=]*)

AND "AND" = "and"i !Letter
OR "OR" = "or"i !Letter
NOT "NOT" = "not"i !Letter
HAS "has(key)" = "has"i !Letter

Letter = [A-Za-z0-9_.-] / [\u00C0-\uFFFF]
Space = [ \t\r\n\u00A0]
_ "space" = Space*

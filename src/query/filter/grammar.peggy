// The filter language. NOT binds tightest, then AND, then OR. Keywords match in any letter case.
// scripts/build.mjs turns this file into parser.js, and syntax.ts has the types of what it returns.
// No alternative reads past a parenthesis that another has read past, so parsing takes linear time.

{
  let depth = 0;
  const not = (isNegated, operand) => (isNegated ? { type: 'not', operand } : operand);
}

Filter = _ @Or _

Columns = _ @Column|1.., _ "," _| _

Column = sign:[+-]? term:Term order:(Space+ @("asc"i / "desc"i) !Letter)? {
  return { term, descending: sign === '-' || order?.toLowerCase() === 'desc' };
}

Or = first:And rest:(_ OR _ @And)* { return rest.length ? { type: 'or', operands: [first, ...rest] } : first; }

And = first:Not rest:(_ AND _ @Not)* { return rest.length ? { type: 'and', operands: [first, ...rest] } : first; }

Not = nots:(NOT _)* operand:Atom { return not(nots.length % 2, operand); }

Atom
  = Open @Or Close
  / HAS Open key:Key Close { return { type: 'has', key }; }
  / Step
  / Reach
  / Tag
  / term:Term _ test:Test { return not(test.negated, { ...test.node, term }); }

Test
  = operator:Operator _ value:Value { return { node: { type: 'compare', operator, value } }; }
  / negated:(NOT _)? IN Open values:Item|1.., _ "," _| Close { return { negated, node: { type: 'in', values } }; }

Operator "an operator (= != < <= > >= ~ !~)" = "!=" / "!~" / "<=" / ">=" / "=" / "<" / ">" / "~"

Term
  = COUNT Open of:(Step / Field) Close { return { type: 'count', of }; }
  / Field

Field = key:Key { return { type: 'field', key }; }

Step = name:STEP Open along:Along Close { return { type: name.toLowerCase(), ...along }; }

Reach = name:REACH Open along:Along Close { return { type: name.toLowerCase(), ...along }; }

Along = relations:(@Relations _ ("," _ / &")"))? where:Or? { return { relations: relations ?? [], where: where ?? undefined }; }

Relations = "*" { return []; } / Key|1.., _ "|" _|

Tag "#tag" = "#" text:$(Letter / "/")+ {
  const word = (text) => ({ text, offset: offset() });
  return { type: 'compare', term: { type: 'field', key: word('tags') }, operator: '=', value: word(text) };
}

Key "a key"
  = text:Quoted { return { text, offset: offset(), quoted: true }; }
  / !(AND / OR / NOT) text:$Letter+ { return { text, offset: offset() }; }

Value "a value" = text:(Quoted / Bare) { return { text, offset: offset() }; }

Item "a value" = text:(Quoted / $(![!"'“‘] (!"," BareLetter)+)) { return { text, offset: offset() }; }

Quoted
  = '"' parts:("\\" @["\\] / [^"])* '"' { return parts.join(''); }
  / "'" parts:("\\" @['\\] / [^'])* "'" { return parts.join(''); }
  / "“" @$[^”]* "”"
  / "‘" @$[^’]* "’"

Bare = !((AND / OR) (Space / "(" / !.)) ![!"'“‘] @$BareLetter+

BareLetter = !Space [^()=]

// The parser recurses at each parenthesis, so the depth is checked on the way in.
Open = "(" &{ options.checkDepth(++depth, offset() - 1); return true; } _
Close = _ ")" { depth--; }

AND "AND" = "and"i !Letter
OR "OR" = "or"i !Letter
NOT "NOT" = "not"i !Letter
IN "IN" = "in"i !Letter _
HAS "has(key)" = "has"i _ &"("
COUNT "count(key)" = "count"i _ &"("
STEP "outgoing(…), incoming(…)" = @("outgoing"i / "incoming"i) _ &"("
REACH "reaches(…), reached_from(…)" = @("reaches"i / "reached_from"i) _ &"("

Letter = [A-Za-z0-9_.-] / ![\u2018-\u201F] !Space [\u00C0-\uFFFF]
Space = [ \t\r\n\u00A0\u3000]
_ "space" = Space*

// The grammar, in Spirit X3. No rule has an attribute: each tells the Builder what it has recognised. Alternatives are
// told apart by their first tokens, so nothing that was built is ever taken back.
#include "compiler/syntax/parse.hpp"

#include <boost/spirit/home/x3.hpp>

#include "compiler/diagnostics/limits.hpp"
#include "compiler/syntax/builder.hpp"
#include "compiler/syntax/text.hpp"

namespace hunch::syntax {
// X3's parsers are constant expressions, and go by value.
// NOLINTBEGIN(performance-unnecessary-value-param)
namespace grammar {

namespace x3 = boost::spirit::x3;

struct BuilderTag;
using Iterator = const char*;

/// A parser that is a function of the builder, the place in the text, and a way to try its subject there.
template <class Subject, class Function>
struct Directive : x3::parser<Directive<Subject, Function>> {
  using attribute_type = x3::unused_type;  // NOLINT(*-identifier-naming): X3's name
  static constexpr bool has_attribute = false;

  constexpr Directive(Subject inner, Function how) : subject(inner), function(how) {}

  template <class Context, class RuleContext, class Attribute>
  bool parse(Iterator& first, const Iterator& last, const Context& context, RuleContext& /*rule*/,
             Attribute& /*attribute*/) const {
    Builder& builder = x3::get<BuilderTag>(context);
    const Iterator origin = builder.text().data();
    const std::size_t begin = skip_blanks(builder.text(), static_cast<std::size_t>(first - origin));
    Iterator next = origin + begin;
    const auto attempt = [&]() -> std::optional<std::size_t> {
      if (!subject.parse(next, last, context, x3::unused, x3::unused)) return std::nullopt;
      return next - origin;
    };
    if (!function(builder, begin, attempt)) return false;
    first = next;
    return true;
  }

  Subject subject;
  Function function;
};

/// Skips blanks and comments, and then matches with none inside.
constexpr auto token(auto subject) {
  return Directive(x3::as_parser(subject), [](Builder& builder, std::size_t begin, auto attempt) {
    const auto end = attempt();
    if (end) builder.saw_token(begin, *end);
    return end.has_value();
  });
}

/// Looks ahead, after blanks and comments.
constexpr auto peek(auto subject) {
  return Directive(x3::as_parser(subject), [](Builder&, std::size_t, auto attempt) { return attempt().has_value(); });
}

/// A syntax error unless the subject matches.
constexpr auto need(auto subject, const char* what) {
  return Directive(subject, [what](Builder& builder, std::size_t begin, auto attempt) {
    if (!attempt()) builder.expected(what, begin);
    return true;
  });
}

constexpr auto build(void (Builder::*part)(Builder::Mark), auto subject) {
  return Directive(subject, [part](Builder& builder, std::size_t begin, auto attempt) {
    const Builder::Mark from = builder.mark(begin);
    if (!attempt()) return false;
    (builder.*part)(from);
    return true;
  });
}

/// Counts towards the limit on nesting, which keeps the parser within its stack.
constexpr auto nested(auto subject) {
  return Directive(subject, [](Builder& builder, std::size_t begin, auto attempt) {
    builder.descend(begin);
    const bool matched = attempt().has_value();
    builder.ascend();
    return matched;
  });
}

/// A run of letters and digits: `word` itself, or if that is empty any name.
struct Word : x3::parser<Word> {
  using attribute_type = x3::unused_type;  // NOLINT(*-identifier-naming): X3's name
  static constexpr bool has_attribute = false;

  constexpr explicit Word(std::string_view only = {}) : word(only) {}

  template <class... Unused>
  bool parse(Iterator& first, const Iterator& last, const Unused&... /*unused*/) const {
    const std::string_view found = first_word({first, static_cast<std::size_t>(last - first)});
    if (word.empty() ? !is_name(found) : found != word) return false;
    first += found.size();
    return true;
  }

  static bool is_name(std::string_view found) {
    constexpr std::array<std::string_view, 8> reserved = {"if", "then", "else", "and", "or", "not", "for", "in"};
    return !found.empty() && !is_digit(first_character(found).code) && std::ranges::count(reserved, found) == 0;
  }

  std::string_view word;
};

/// Exactly these bytes. X3's own literals assert on a byte beyond ASCII in some versions.
struct Sign : x3::parser<Sign> {
  using attribute_type = x3::unused_type;  // NOLINT(*-identifier-naming): X3's name
  static constexpr bool has_attribute = false;

  constexpr explicit Sign(std::string_view bytes) : sign(bytes) {}

  template <class... Unused>
  bool parse(Iterator& first, const Iterator& last, const Unused&... /*unused*/) const {
    if (!std::string_view(first, static_cast<std::size_t>(last - first)).starts_with(sign)) return false;
    first += sign.size();
    return true;
  }

  std::string_view sign;
};

constexpr auto sign(const char* text) { return token(Sign(text)); }
constexpr auto keyword(const char* text) { return token(Word(text)); }
/// The builder is told which word or sign it was.
constexpr auto kept(auto subject) { return build(&Builder::word, subject); }
constexpr auto clause(auto word, auto values) { return build(&Builder::clause, kept(word) >> values); }
constexpr auto binary(auto word, auto operand) {
  return build(&Builder::binary, kept(word) >> need(operand, "an expression"));
}
/// The rest of a list after its first item, which may end in a comma.
constexpr auto more(auto item, const char* closer) { return *(sign(",") >> (&peek(Sign(closer)) | item)); }

// NOLINTBEGIN(bugprone-chained-comparison,bugprone-macro-parentheses,cert-err58-cpp): X3's operators build parsers
#define HUNCH_RULE(rule_name) constexpr x3::rule<struct rule_name##_tag> rule_name = #rule_name
HUNCH_RULE(name);
HUNCH_RULE(string);
HUNCH_RULE(number);
HUNCH_RULE(signed_number);
HUNCH_RULE(integer);
HUNCH_RULE(simple_domain);
HUNCH_RULE(domain);
HUNCH_RULE(type);
HUNCH_RULE(expression);
HUNCH_RULE(inner);
HUNCH_RULE(conjunction);
HUNCH_RULE(negation);
HUNCH_RULE(sum);
HUNCH_RULE(product);
HUNCH_RULE(factor);
HUNCH_RULE(atom);
HUNCH_RULE(declaration);
HUNCH_RULE(item);
#undef HUNCH_RULE

// Tokens.
const auto digits = +x3::standard::char_('0', '9');
const auto plus_or_minus = -(Sign("+") | Sign("-"));
const auto fraction = Sign(".") >> digits;
const auto decimal = ((digits >> -fraction) | fraction) >> -((Sign("e") | Sign("E")) >> plus_or_minus >> digits);
const auto in_string = !(Sign("\"") | Sign("\n") | Sign("\r")) >> x3::standard::char_;

const auto name_def = build(&Builder::name, token(Word()));
const auto string_def = build(&Builder::string, token(Sign("\"") >> *in_string >> Sign("\"")));
const auto number_def = build(&Builder::number, token(decimal));
const auto signed_number_def = build(&Builder::number, token(plus_or_minus >> decimal));
const auto integer_def = build(&Builder::number, token(plus_or_minus >> digits >> !(fraction | Word())));

const auto a_name = need(name, "a name");
const auto a_number = need(signed_number, "a number");
const auto an_integer = need(integer, "a whole number");
const auto a_comma = need(sign(","), "','");
const auto a_colon = need(sign(":"), "':'");
const auto end_round = need(sign(")"), "')'");
const auto end_square = need(sign("]"), "']'");
const auto name_and_colon = &(peek(Word()) >> peek(Sign(":")));

// Domains and types.
constexpr auto level(auto subject) { return build(&Builder::level, subject); }
const auto a_level = need(level((name >> -(sign(":") >> a_number)) | signed_number), "a label or a number");
const auto levels = sign("{") >> a_level >> more(a_level, "}") >> need(sign("}"), "'}'");
const auto range = level(integer) >> need(sign(".."), "'..'") >> level(an_integer);
const auto grid = &(peek(Word("grid")) >> peek(Sign("("))) >> keyword("grid") >> sign("(") >> level(a_number) >> a_comma
                  >> level(a_number) >> a_comma >> level(an_integer) >> -sign(",") >> end_round;
const auto simple_domain_def = build(&Builder::levels, levels) | build(&Builder::range, range) |
                               build(&Builder::grid, grid) | build(&Builder::named_domain, name);
const auto a_simple_domain = need(simple_domain, "a domain, such as {low, high}, 0..3 or grid(0, 1, 11)");
const auto domain_def = build(&Builder::product, a_simple_domain >> *(sign("*") >> a_simple_domain));
const auto level_type = build(&Builder::level_type, domain);
const auto type_def = build(&Builder::real_type, keyword("real") >> *(sign("[") >> domain >> end_square)) | level_type;

// Expressions, from the loosest to the tightest.
const auto an_expression = need(expression, "an expression");
const auto inner_def = nested(an_expression);
const auto conditional = keyword("if") >> inner >> need(keyword("then"), "'then'") >> inner >>
                         need(keyword("else"), "'else'") >> inner;
const auto expression_def =
    build(&Builder::conditional, conditional) | (conjunction >> *binary(keyword("or"), conjunction));
const auto conjunction_def = negation >> *binary(keyword("and"), negation);
const auto comparator = sign("==") | sign("!=") | sign("<=") | sign(">=") | sign("<") | sign(">");
const auto negation_def = build(&Builder::unary, kept(keyword("not")) >> nested(need(negation, "an expression"))) |
                          (sum >> -binary(comparator, sum));
const auto sum_def = product >> *binary(sign("+") | sign("-"), product);
const auto product_def = factor >> *binary(sign("*") | sign("/"), factor);
const auto postfix = atom >> *build(&Builder::index, sign("[") >> inner >> end_square);
const auto factor_def = build(&Builder::unary, kept(sign("-")) >> nested(need(factor, "an expression"))) |
                        (postfix >> -binary(sign("^"), nested(factor)));

const auto arguments = inner >> more(inner, ")") >> -(keyword("given") >> a_name >> more(a_name, ")"));
const auto call = &(peek(Word()) >> peek(Sign("("))) >> name >> sign("(") >> (sign(")") | (arguments >> end_round));
const auto entry = a_name >> a_colon >> inner;
const auto comprehension = keyword("for") >> a_name >> need(keyword("in"), "'in'") >> domain;
const auto entries = (name_and_colon >> entry >> more(entry, "]")) | (inner >> (comprehension | more(inner, "]")));
const auto atom_def = number | build(&Builder::call, call) |
                      build(&Builder::reference, name >> -(sign(".") >> need(name, "a label"))) |
                      build(&Builder::group, sign("(") >> inner >> more(inner, ")") >> end_round) |
                      build(&Builder::list, sign("[") >> entries >> need(sign("]"), "',' or ']'"));

// Declarations.
constexpr auto opening(const char* word) { return kept(keyword(word)); }
constexpr auto valued(const char* word) { return clause(keyword(word), an_expression); }
constexpr auto marked(const char* word) { return clause(keyword(word), x3::eps); }
const auto equals = clause(sign("="), an_expression);
const auto tilde = clause(sign("~"), an_expression);
const auto its_value = need(equals, "'='");
const auto typed = sign(":") >> type;
const auto its_type = need(typed, "':' and a type");
const auto names = a_name >> *(sign(",") >> a_name);

const auto bounds = need(sign("["), "'['") >> inner >> a_comma >> inner >> -sign(",") >> end_square;
const auto in_simplex = &(peek(Word("in")) >> peek(Word("simplex"))) >> keyword("in") >> marked("simplex");
const auto argument = build(&Builder::binding, a_name >> its_type);
const auto parent = build(&Builder::binding, -(name_and_colon >> name >> sign(":")) >> level_type);
const auto counts = need(sign("("), "'('") >> inner >> -sign(",") >> end_round;
const auto learning = valued("rate") | valued("retain") | valued("toward") | marked("outer");
const auto prior = sign("~") >> need(clause(keyword("dirichlet"), counts), "'dirichlet'") >> *learning;
const auto em = clause(keyword("tolerance") | keyword("pseudocount"), need(number, "a number")) |
                clause(keyword("iterations"), an_integer);
const auto each = need(keyword("each"), "'each'") >>
                  need(clause(keyword("row") | keyword("subject"), x3::eps), "'row' or 'subject'");
const auto rule =
    need(kept(keyword("classic") | keyword("enhanced") | keyword("unbounded")), "'classic', 'enhanced' or 'unbounded'");
const auto by = need(keyword("by"), "'by'");

const auto declaration_def =
    (opening("domain") >> a_name >> need(sign("="), "'='") >> level_type) |
    (opening("input") >> a_name >> its_type >> -(keyword("from") >> need(string, "a string")) >> -(tilde | equals)) |
    (opening("param") >> a_name >> -typed >> -(in_simplex | clause(keyword("in"), bounds)) >>
     need(equals, "'=' and a value") >> -tilde) |
    (opening("let") >> a_name >> -(sign("(") >> argument >> more(argument, ")") >> end_round) >> -typed >> its_value) |
    (opening("table") >> a_name >> -(sign("(") >> parent >> more(parent, ")") >> end_round) >>
     need(sign("->"), "'->'") >> level_type >> need(equals | prior, "'=' or '~'")) |
    (opening("state") >> a_name >> its_type >> need((valued("start") >> -valued("step")) | tilde, "'start' or '~'")) |
    (opening("memory") >> a_name >> -typed >> need(valued("start"), "'start'") >> need(valued("step"), "'step'")) |
    (opening("observe") >> a_name >> need(tilde, "'~'") >> *(valued("when") | valued("weight"))) |
    (opening("response") >> a_name >> -(sign(",") >> a_name) >> need(tilde, "'~'") >> -valued("when") >>
     -marked("leaks")) |
    (opening("require") >> an_expression) | (opening("update") >> rule) |
    ((opening("readout") | opening("summary")) >> a_name >> its_value) |
    ((opening("reset") | opening("separate")) >> by >> names) |
    (opening("episodes") >> need((keyword("by") >> a_name) | clause(keyword("of"), an_integer), "'by' or 'of'")) |
    (opening("estimate") >> names >> each >> *em);

const auto model = keyword("model") >> a_name >> -(keyword("extends") >> a_name) >> need(sign("{"), "'{'");
const auto item_def = need(build(&Builder::declaration, declaration) |
                               build(&Builder::import, keyword("import") >> need(string, "a file name in quotes")) |
                               build(&Builder::open_model, model) | build(&Builder::close_model, sign("}")),
                           "a declaration");

BOOST_SPIRIT_DEFINE(name, string, number, signed_number, integer, simple_domain, domain, type, expression, inner,
                    conjunction, negation, sum, product, factor, atom, declaration, item)
// NOLINTEND(bugprone-chained-comparison,bugprone-macro-parentheses,cert-err58-cpp)

/// Parses the import, declaration, head of a model or closing brace at `at`, and gives its end.
std::size_t parse_item(Builder& builder, std::size_t at) {
  const std::string_view text = builder.text();
  Iterator first = text.data() + at;
  const Iterator last = text.data() + text.size();
  x3::parse(first, last, x3::with<BuilderTag>(builder)[item]);
  return static_cast<std::size_t>(first - text.data());
}

}  // namespace grammar
// NOLINTEND(performance-unnecessary-value-param)

namespace {

bool is_readable_text(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
  const std::string_view text = source->text;
  if (text.size() > limits::source_bytes) {
    diagnostics.error(Code::limit, {}, "{} is past the limit of 1 MB for a source file", source->path)
        .hint("is it a model file? Compute a large table with `for`, or move a part to a file that this one imports");
    return false;
  }
  for (std::size_t at = 0; at < text.size();) {
    const Character next = first_character(text.substr(at));
    if (next.code == 0) {
      // Only the text before the fault can be shown.
      const auto shown = std::make_shared<Source>(Source{source->path, std::string(text.substr(0, at))});
      diagnostics.error(Code::encoding, {shown, at, at}, "the file is not UTF-8 text from here on")
          .hint("{}save it with the encoding UTF-8", next.bytes == 1 ? "here is a zero byte; remove it, or " : "");
      return false;
    }
    at += next.bytes;
  }
  return true;
}

}  // namespace

File parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
  Builder builder(source, diagnostics);
  if (!is_readable_text(source, diagnostics)) return builder.finish();
  const std::string_view text = source->text;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::size_t at = skip_blanks(text, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  while (at < text.size()) {
    try {
      at = skip_blanks(text, grammar::parse_item(builder, at));
    } catch (const Unparsable& failure) {
      at = builder.recover(std::max(failure.at, at + 1));
    }
  }
  return builder.finish();
}

}  // namespace hunch::syntax

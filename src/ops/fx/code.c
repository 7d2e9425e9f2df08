/* Parsing an expression, by precedence climbing. Each function gives the index of the instruction
 * that holds its result, which after a failure is 0. */
#include "ops/fx/code.h"

#include "color/names.h"

enum { MOST_CHARACTERS = 32768, MOST_INSTRUCTIONS = 4096, MOST_VARIABLES = 128, DEEPEST = 200 };
enum { NAME_SIZE = 48, ZERO = 0, ONE = 1 };

struct name {
    char text[NAME_SIZE];
};

struct parser {
    struct pxl_builder *b;
    const char *at;
    const int *arguments; /* of the definition that is being read, or NULL */
    int depth, draws;
    int guard; /* is zero wherever the branch that is being read is not taken */
    struct pxl_fx_instruction instructions[MOST_INSTRUCTIONS];
    int count;
    struct variable {
        struct name name;
        int value;
    } variables[MOST_VARIABLES];
    int variable_count;
};

/* Those that start alike come longest first. */
static const struct infix {
    const char *name;
    int level;
} infixes[] = {{"||", 1}, {"&&", 2}, {"|", 3},  {"&", 4},  {"==", 5}, {"!=", 5},
               {"<<", 7}, {">>", 7}, {"<=", 6}, {">=", 6}, {"<", 6},  {">", 6},
               {"+", 8},  {"-", 8},  {"*", 9},  {"/", 9},  {"%", 9},  {"^", 10}};
enum { SIGN_LEVEL = 10, NOT_LEVEL = 11 };

static int parse_statements(struct parser *p);
static int parse_assignment(struct parser *p);
static int parse_operators(struct parser *p, int level);

static int refuse(struct parser *p, const char *expected)
{
    pxl_refuse(p->b, PIXCL_ERR_ARGUMENT,
               *p->at ? "expected %s at '%.30s'" : "expected %s at the end%s", expected, p->at);
    return ZERO;
}

static bool within(struct parser *p, int count, int limit, const char *what)
{
    if (count >= limit)
        pxl_refuse(p->b, PIXCL_ERR_LIMIT, "the expression is past the limit of %d %s", limit, what);
    return !pxl_failed(p->b);
}

static bool take(struct parser *p, const char *token)
{
    p->at = pxl_skip_spaces(p->at);
    const bool found = !pxl_failed(p->b) && pxl_starts_with(p->at, token);
    p->at += found ? strlen(token) : 0;
    return found;
}

static void expect(struct parser *p, const char *token)
{
    if (!take(p, token))
        refuse(p, token);
}

/* In lower case, and empty if there is none. */
static struct name take_name(struct parser *p)
{
    struct name name = {{0}};
    p->at = pxl_skip_spaces(p->at);
    for (int i = 0; i < NAME_SIZE - 1; i++, p->at++) {
        const int c = *p->at >= 'A' && *p->at <= 'Z' ? *p->at - 'A' + 'a' : *p->at;
        const bool joins =
            c == '.' && (strcmp(name.text, "page") == 0 || strcmp(name.text, "resolution") == 0 ||
                         strcmp(name.text, "printsize") == 0);
        if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && c != '_' && !joins)
            break;
        name.text[i] = (char)c;
    }
    return name;
}

/* What is written twice is computed once. */
static int emit(struct parser *p, struct pxl_fx_instruction new)
{
    for (int i = 0; i < p->count; i++) {
        const struct pxl_fx_instruction *old = &p->instructions[i];
        if (old->opcode == new.opcode && old->which == new.which &&
            old->constant == new.constant &&memcmp(old->inputs, new.inputs, sizeof new.inputs) == 0)
            return i;
    }
    if (!within(p, p->count, MOST_INSTRUCTIONS, "operations"))
        return ZERO;
    p->instructions[p->count] = new;
    return p->count++;
}

#define EMIT(p, ...) emit(p, (struct pxl_fx_instruction){__VA_ARGS__})
#define CONSTANT(p, number) EMIT(p, PXL_FX_CONSTANT, .constant = (number))
#define SELECT(p, ...) EMIT(p, PXL_FX_PRIMITIVE, PXL_FX_SELECT, {__VA_ARGS__})
#define ARGUMENTS(...) ((const int[4]){__VA_ARGS__})

static int apply(struct parser *p, const struct pxl_fx_word *word, const int *in)
{
    if (!word->definition)
        return EMIT(p, word->opcode, word->opcode == PXL_FX_RANDOM ? p->draws++ : word->which,
                    {in[0], in[1], in[2], in[3]});
    const char *at = p->at;
    const int *arguments = p->arguments;
    p->at = word->definition;
    p->arguments = in;
    const int result = parse_assignment(p);
    p->at = at;
    p->arguments = arguments;
    return result;
}

/* Both branches are computed, so an assignment in one must know whether it counts. */
static int parse_branches(struct parser *p, int condition, int (*parse)(struct parser *p),
                          const char *between)
{
    const int guard = p->guard;
    p->guard = SELECT(p, condition, guard, ZERO);
    const int yes = parse(p);
    expect(p, between);
    p->guard = SELECT(p, condition, ZERO, guard);
    const int no = parse(p);
    p->guard = guard;
    return SELECT(p, condition, yes, no);
}

static int parse_call(struct parser *p, const struct pxl_fx_word *word)
{
    int in[4] = {0};
    if (word->arguments == 0 && word->opcode != PXL_FX_RANDOM)
        return apply(p, word, in);
    expect(p, "(");
    const bool branches = strcmp(word->name, "if") == 0;
    for (int i = 0; i < (branches ? 1 : word->arguments); i++) {
        in[i] = parse_statements(p);
        if (word->opcode == PXL_FX_BY_CHANNEL && (i == 3 || *p->at == ')'))
            break;
        if (i + 1 < word->arguments)
            expect(p, ",");
    }
    const int result =
        branches ? parse_branches(p, in[0], parse_statements, ",") : apply(p, word, in);
    expect(p, ")");
    return result;
}

static int parse_pixel(struct parser *p, int picture)
{
    const bool absolute = take(p, "{");
    if (!absolute && !take(p, "["))
        return EMIT(p, PXL_FX_PIXEL_NEAR, 0, {picture, ZERO, ZERO});
    const int x = parse_statements(p);
    expect(p, ",");
    const int y = parse_statements(p);
    expect(p, absolute ? "}" : "]");
    return EMIT(p, absolute ? PXL_FX_PIXEL_AT : PXL_FX_PIXEL_NEAR, 0, {picture, x, y});
}

/* What `name` says of a picture, or -1 if it is no such thing. */
static int parse_member(struct parser *p, int picture, const char *name)
{
    const struct pxl_fx_word *word = pxl_fx_find_word(name);
    if (word && word->opcode == PXL_FX_PROPERTY)
        return apply(p, word, ARGUMENTS(picture));
    word = pxl_fx_find_component(name);
    if (word)
        return apply(p, word, ARGUMENTS(EMIT(p, PXL_FX_PIXEL_NEAR, 0, {picture, ZERO, ZERO})));
    return strcmp(name, "p") == 0 ? parse_pixel(p, picture) : -1;
}

/* What follows u, v or s. */
static int parse_picture(struct parser *p, int picture)
{
    if (!take(p, "."))
        return EMIT(p, PXL_FX_PIXEL_NEAR, 0, {picture, ZERO, ZERO});
    const char *start = p->at;
    const int member = parse_member(p, picture, take_name(p).text);
    if (member >= 0)
        return member;
    p->at = start;
    return refuse(p, "a channel, p, or a property such as w");
}

static int emit_color(struct parser *p, struct pxl_rgba color)
{
    int in[4];
    for (int c = PXL_R; c <= PXL_A; c++)
        in[c] = CONSTANT(p, pxl_fx_exact(color.ch[c]));
    return EMIT(p, PXL_FX_BY_CHANNEL, 0, {in[0], in[1], in[2], in[3]});
}

static struct variable *find_variable(struct parser *p, const char *name)
{
    for (int i = 0; i < p->variable_count; i++)
        if (strcmp(p->variables[i].name.text, name) == 0)
            return &p->variables[i];
    return NULL;
}

static int refuse_name(struct parser *p, const char *name)
{
    if (strcmp(name, "while") == 0 || strcmp(name, "for") == 0 || strcmp(name, "do") == 0)
        pxl_refuse(p->b, PIXCL_ERR_ARGUMENT, "%s(): pixcl's expressions have no loops", name);
    struct pxl_nearest nearest = {.word = name};
    pxl_fx_offer_words(&nearest);
    pxl_refuse_unknown(p->b, "name", &nearest);
    return ZERO;
}

static int parse_name(struct parser *p)
{
    const char *start = p->at;
    const struct name name = take_name(p);
    const int current = EMIT(p, PXL_FX_PROPERTY, PXL_FX_CURRENT);
    if (!*name.text)
        return refuse(p, "a value");
    if (strcmp(name.text, "u") == 0 && take(p, "[")) {
        const int picture = parse_statements(p);
        expect(p, "]");
        return parse_picture(p, picture);
    }
    if (!name.text[1] && strchr("uvs", *name.text))
        return parse_picture(p, *name.text == 'u' ? ZERO : *name.text == 'v' ? ONE : current);

    const int member = parse_member(p, current, name.text);
    const struct pxl_fx_word *word = pxl_fx_find_word(name.text);
    if (member >= 0 || word)
        return member >= 0 ? member : parse_call(p, word);
    const struct variable *variable = find_variable(p, name.text);
    if (variable)
        return variable->value;
    struct pxl_rgba color;
    if (*p->at == '(' && pxl_color_scan(&start, &color))
        p->at = start;
    else if (!pxl_color_from_name(name.text, &color))
        return refuse_name(p, name.text);
    return emit_color(p, color);
}

static int parse_value(struct parser *p)
{
    double number;
    struct pxl_rgba color;
    if (take(p, "(")) {
        const int inner = parse_statements(p);
        expect(p, ")");
        return inner;
    }
    if (p->arguments && take(p, "$"))
        return p->arguments[*p->at++ - '1'];
    if (take(p, "#"))
        return pxl_color_from_hex(take_name(p).text, &color) ? emit_color(p, color)
                                                             : refuse(p, "a colour in hex");
    return pxl_scan_number(&p->at, &number) ? CONSTANT(p, number) : parse_name(p);
}

static int parse_operand(struct parser *p)
{
    if (take(p, "+"))
        return parse_operators(p, SIGN_LEVEL);
    if (take(p, "-")) {
        const int minus_one = CONSTANT(p, -1);
        return EMIT(p, PXL_FX_PRIMITIVE, PXL_FX_MULTIPLY,
                    {parse_operators(p, SIGN_LEVEL), minus_one});
    }
    const char *prefix = take(p, "!") ? "!" : take(p, "~") ? "~" : NULL;
    if (prefix)
        return apply(p, pxl_fx_find_word(prefix), ARGUMENTS(parse_operators(p, NOT_LEVEL)));
    const int value = parse_value(p);
    if (!take(p, "."))
        return value;
    const struct pxl_fx_word *component = pxl_fx_find_component(take_name(p).text);
    return component ? apply(p, component, ARGUMENTS(value)) : refuse(p, "a channel after the dot");
}

static const struct infix *next_infix(struct parser *p)
{
    for (int i = 0; i < COUNT(infixes); i++)
        if (pxl_starts_with(pxl_skip_spaces(p->at), infixes[i].name))
            return &infixes[i];
    return NULL;
}

/* Operands, joined by the operators of `level` and above. Each of those groups to the left. */
static int parse_operators(struct parser *p, int level)
{
    int left = within(p, p->depth++, DEEPEST, "levels") ? parse_operand(p) : ZERO;
    const struct infix *infix;
    while ((infix = next_infix(p)) && infix->level >= level && take(p, infix->name)) {
        const int right = parse_operators(p, infix->level + 1);
        left = apply(p, pxl_fx_find_word(infix->name), ARGUMENTS(left, right));
    }
    p->depth--;
    return left;
}

static int assign(struct parser *p, struct name name, int value)
{
    if (!name.text[1] || pxl_fx_find_word(name.text) || pxl_fx_find_component(name.text))
        pxl_refuse(p->b, PIXCL_ERR_ARGUMENT, "'%s' is reserved, and cannot be a variable",
                   name.text);
    struct variable *variable = find_variable(p, name.text);
    if (!variable && within(p, p->variable_count, MOST_VARIABLES, "variables"))
        *(variable = &p->variables[p->variable_count++]) = (struct variable){name, ZERO};
    if (variable)
        variable->value = SELECT(p, p->guard, value, variable->value);
    return value;
}

/* After a variable's name, one of = += -= *= /= ++ -- and its value; else -1. */
static int parse_new_value(struct parser *p, const struct variable *variable)
{
    if (!pxl_starts_with(pxl_skip_spaces(p->at), "==") && take(p, "="))
        return parse_assignment(p);
    const char sign[] = {*(p->at = pxl_skip_spaces(p->at)), '\0'};
    if (!variable || !*sign || !strchr("+-*/", *sign))
        return -1;
    const bool steps =
        strchr("+-", *sign) && p->at[1] == *sign && strchr(";,)", *pxl_skip_spaces(p->at + 2));
    if (!steps && p->at[1] != '=')
        return -1;
    p->at += 2;
    const int old = variable->value;
    return apply(p, pxl_fx_find_word(sign), ARGUMENTS(old, steps ? ONE : parse_assignment(p)));
}

static int parse_assignment(struct parser *p)
{
    if (!within(p, p->depth, DEEPEST, "levels"))
        return ZERO;
    p->depth++;
    const char *start = p->at;
    const struct name name = take_name(p);
    int value = *name.text > '9' ? parse_new_value(p, find_variable(p, name.text)) : -1;
    if (value >= 0) {
        assign(p, name, value);
    } else {
        p->at = start;
        value = parse_operators(p, 0);
        value = take(p, "?") ? parse_branches(p, value, parse_assignment, ":") : value;
    }
    p->depth--;
    return value;
}

static int parse_statements(struct parser *p)
{
    int value = parse_assignment(p);
    while (take(p, ";") && !strchr(",)", *pxl_skip_spaces(p->at)))
        value = parse_assignment(p);
    return value;
}

struct pxl_fx_code pxl_fx_parse(struct pxl_builder *b, const char *text)
{
    struct parser *p = PXL_SCRATCH(b, struct parser, 1);
    if (!p)
        return (struct pxl_fx_code){0};
    p->b = b;
    p->at = text;
    within(p, (int)strnlen(text, MOST_CHARACTERS), MOST_CHARACTERS, "characters");
    CONSTANT(p, 0);
    p->guard = CONSTANT(p, 1);
    const int result = parse_statements(p);
    if (*(p->at = pxl_skip_spaces(p->at)))
        refuse(p, "an operator");
    return (struct pxl_fx_code){p->instructions, pxl_failed(b) ? 0 : p->count, result};
}

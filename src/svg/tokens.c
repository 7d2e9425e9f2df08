#include "svg/tokens.h"

#include <stdlib.h>

enum { MOST_HEX_DIGITS = 6, REPLACEMENT_CHARACTER = 0xfffd };

static bool is_comment(const char *text)
{
    return text[0] == '/' && text[1] == '*';
}

static const char *comment_end(const char *text)
{
    for (text += 2; *text; text++)
        if (text[0] == '*' && text[1] == '/')
            return text + 2;
    return text;
}

const char *pxl_css_skip(const char *text)
{
    for (text = pxl_skip_spaces(text); is_comment(text);)
        text = pxl_skip_spaces(comment_end(text));
    return text;
}

static bool starts_name(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
}

static bool continues_name(char c)
{
    return starts_name(c) || (c >= '0' && c <= '9') || c == '-';
}

bool pxl_css_take(const char **cursor, const char *word)
{
    if (!pxl_starts_with(*cursor, word) || continues_name((*cursor)[strlen(word)]))
        return false;
    *cursor += strlen(word);
    return true;
}

bool pxl_css_is(const char *text, const char *word)
{
    text = pxl_css_skip(text);
    return pxl_css_take(&text, word) && !*pxl_css_skip(text);
}

bool pxl_css_take_function(const char **cursor, const char *name)
{
    const char *at = *cursor;
    if (!pxl_css_take(&at, name) || *at != '(')
        return false;
    *cursor = at + 1;
    return true;
}

/* Escapes */

static bool is_escape(const char *text)
{
    return text[0] == '\\' && text[1] && text[1] != '\n';
}

static size_t count_hex_digits(const char *text)
{
    size_t count = 0;
    while (count < MOST_HEX_DIGITS && text[count] && strchr("0123456789abcdefABCDEF", text[count]))
        count++;
    return count;
}

/* One space after hexadecimal digits belongs to the escape. */
static const char *escape_end(const char *backslash)
{
    const char *end = backslash + 1 + count_hex_digits(backslash + 1);
    return end + (*end && (end == backslash + 1 || strchr(PXL_CSS_SPACES, *end)));
}

static char *put_utf8(char *out, unsigned long code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        code = REPLACEMENT_CHARACTER;
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[following] | code >> 6 * following);
    while (following--)
        *out++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return out;
}

static char *put_escape(char *out, const char *backslash)
{
    char digits[MOST_HEX_DIGITS + 1] = {0};
    memcpy(digits, backslash + 1, count_hex_digits(backslash + 1));
    if (*digits)
        return put_utf8(out, strtoul(digits, NULL, 16));
    if (is_escape(backslash))
        *out++ = backslash[1];
    return out;
}

const char *pxl_css_unescaped(struct pxl_budget *budget, const char *start, const char *end)
{
    /* "\0" grows the most, to three bytes. */
    char *copy = pxl_budget_alloc(budget, (size_t)(end - start) * 3 / 2 + 1);
    for (char *out = copy; out && start < end;) {
        if (*start == '\\') {
            out = put_escape(out, start);
            start = escape_end(start);
        } else {
            *out++ = *start++;
        }
    }
    return copy ? copy : "";
}

/* Tokens */

static const char *word_end(const char *text)
{
    while (continues_name(*text) || is_escape(text))
        text = is_escape(text) ? escape_end(text) : text + 1;
    return text;
}

const char *pxl_css_name_end(const char *text)
{
    const char *first = text + (*text == '-');
    return starts_name(*first) || is_escape(first) || *first == '-' ? word_end(text) : text;
}

/* Goes past `closer`, but stops before `breaker`. */
static const char *literal_end(const char *text, char closer, char breaker)
{
    while (*text && *text != closer && *text != breaker)
        text = *text == '\\' ? escape_end(text) : text + 1;
    return text + (*text == closer);
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

const char *pxl_css_token_end(const char *text)
{
    const char *address = text;
    if (is_comment(text))
        return comment_end(text);
    if (is_quote(*text))
        return literal_end(text + 1, *text, '\n');
    if (pxl_css_take_function(&address, "url") && !is_quote(*pxl_skip_spaces(address)))
        return literal_end(address, ')', '\0');
    const char *end = word_end(text);
    return end > text ? end : text + (*text != '\0');
}

static char closer_of(char opener)
{
    return opener == '(' ? ')' : opener == '[' ? ']' : opener == '{' ? '}' : '\0';
}

/* Inside a bracket only its own kind is counted, so no depth needs memory. */
static const char *bracket_end(const char *text)
{
    const char opener = *text, closer = closer_of(opener);
    size_t depth = 0;
    do {
        depth += *text == opener;
        depth -= *text == closer;
        text = pxl_css_token_end(text);
    } while (*text && depth);
    return text;
}

const char *pxl_css_find(const char *text, const char *stops)
{
    while (*text && !strchr(stops, *text))
        text = closer_of(*text) ? bracket_end(text) : pxl_css_token_end(text);
    return text;
}

const char *pxl_css_copy(struct pxl_budget *budget, const char *start, const char *end)
{
    char *copy = pxl_budget_alloc(budget, (size_t)(end - start) + 1), *out = copy;
    if (!copy)
        return "";
    for (const char *next; start < end; start = next) {
        next = pxl_css_token_end(start);
        const size_t length = (size_t)(PXL_MIN(next, end) - start);
        out = is_comment(start) ? stpcpy(out, " ") : stpncpy(out, start, length);
    }
    while (out > copy && strchr(PXL_CSS_SPACES, out[-1]))
        *--out = '\0';
    return pxl_skip_spaces(copy);
}

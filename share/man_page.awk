# Turns one --help into roff: the head of the page if `part` is "head", and otherwise the section of `command`.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

# The first word is typed as it stands, and so is bold. What follows it are placeholders.
function term(text,    first) {
    sub(/ REQUIRED$/, "", text)
    first = text
    sub(/ .*/, "", first)
    text = substr(text, length(first) + 1)
    gsub(/,/, ", ", first)
    return "\\fB" escaped(first) "\\fI" escaped(text) "\\fR"
}

function start_section(title) {
    section = title
    if (title == "Exit code") title = "Exit status"
    if (part == "head") body = body ".SH " toupper(title) "\n"
    else if (title == "Example") body = body ".PP\nExample:\n"
}

/^Usage: / { usage = substr($0, 8); next }
/^[A-Z][a-z ]*:$/ { start_section(substr($0, 1, length($0) - 1)); next }
/^$/ { section = ""; next }
section == "" { description = description (description == "" ? "" : " ") $0; next }
section == "Example" { body = body ".IP\n.EX\n" escaped(substr($0, 3)) "\n.EE\n"; next }
part == "command" && /^  -h,/ { next }
match(substr($0, 3), /  +/) {
    row = substr($0, 3, RSTART - 1)
    text = substr($0, 2 + RSTART + RLENGTH)
    if (row ~ / REQUIRED$/) text = text " (required)"
    if (row ~ / \.\.\.( |$)/) text = text " (may be repeated)"
    sub(/ \.\.\./, "", row)
    body = body ".TP\n" term(row) "\n" escaped(text) "\n"
    next
}
{ body = body escaped(substr($0, 3)) "\n" }

END {
    if (part == "head") {
        summary = description
        sub(/\.( .*)?$/, "", summary)
        print ".SH NAME\n" name " \\- " tolower(substr(summary, 1, 1)) substr(summary, 2)
        print ".SH SYNOPSIS\n.B " escaped(usage) "\n.SH DESCRIPTION\n" escaped(description)
    } else {
        print ".SH " toupper(name " " command) "\n.B " escaped(usage) "\n.PP\n" escaped(description) "."
    }
    printf "%s", body
}

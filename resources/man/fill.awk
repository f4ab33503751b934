# Fills a man page's template from a program's own help, so that the two cannot drift apart.
#
#   PROGRAM=path awk -v version=1.2.3 -v output=page.1 -f fill.awk page.1.in
#
# A line @HELP@ becomes `PROGRAM --help`, and @COMMANDS@ the help of each command that it lists.

function put(line) {
    print line > output
}

function escaped(text,    result, i, letter) {
    gsub(/…/, "...", text)
    result = text ~ /^[.']/ ? "\\&" : ""
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        if (letter == "`")
            quoted = !quoted
        result = result (letter == "\\" ? "\\e" : letter == "-" ? "\\-" : letter != "`" ? letter : quoted ? "\\fB" : "\\fR")
    }
    return result
}

function endListing() {
    if (inListing)
        put(".EE\n.RE")
    inListing = 0
}

# The program's own help makes sections; a command's stays within one.
function putHelp(words, isSection,    call, line, count, heading, term) {
    call = "\"$PROGRAM\" " words " --help"
    while ((call | getline line) > 0) {
        if (++count == 1) {
            sub(/^Usage: /, "", line)
            put((isSection ? ".SH SYNOPSIS\n" : "") "\\fB" escaped(line) "\\fR" (isSection ? "\n.SH DESCRIPTION" : ""))
        } else if (line == "") {
            endListing()
            heading = ""
            if (count > 2 || !isSection)
                put(".PP")
        } else if (line ~ /^[A-Z][a-z]+:$/) {
            heading = substr(line, 1, length(line) - 1)
            put(isSection ? ".SH " toupper(heading) : line)
        } else if (heading != "" && sub(/^ +/, "", line) && match(line, /  +/)) {
            term = substr(line, 1, RSTART - 1)
            put(".TP\n\\fB" escaped(term) "\\fR\n" escaped(substr(line, RSTART + RLENGTH)))
            if (isSection && heading == "Commands")
                commands[++commandCount] = term
        } else if (sub(/^  /, "", line)) {
            if (!inListing)
                put(".RS 2\n.EX")
            inListing = 1
            put(escaped(line))
        } else {
            endListing()
            put(escaped(line))
        }
    }
    endListing()
    close(call)
    if (count == 0) {
        print ENVIRON["PROGRAM"] " " words " --help printed nothing" > "/dev/stderr"
        exit 1
    }
}

$0 == "@HELP@" {
    putHelp("", 1)
    next
}

$0 == "@COMMANDS@" {
    for (number = 1; number <= commandCount; number++) {
        put(".SH \"STATESCOPE " toupper(commands[number]) "\"")
        putHelp(commands[number], 0)
    }
    next
}

{
    gsub(/@VERSION@/, version)
    put($0)
}

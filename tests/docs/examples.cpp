#include <doctest/doctest.h>

#include <filesystem>

#include "docs/page.hpp"
#include "rbar/base/files.hpp"
#include "rbar/base/text.hpp"
#include "support/programs.hpp"
#include "support/tools.hpp"

namespace rbar::test {

namespace {

namespace fs = std::filesystem;

struct Block {
    Names heading, lines;  ///< The heading is the language, and perhaps a file's name.

    std::string file_name() const {
        if (heading.size() > 1) return heading[1];
        const Names words = split(lines.empty() ? "" : lines[0], ' ');
        return words.size() == 2 && (words[0] == "#" || words[0] == "%") && has(words[1], ".") ? words[1] : "";
    }
};

std::vector<Block> blocks_of(const std::string& page) {
    std::vector<Block> blocks;
    bool open = false;
    for (const std::string& line : split(read(RBAR_SOURCE_DIR "/" + page), '\n')) {
        if (line.starts_with("```")) {
            open = !open;
            if (open) blocks.push_back({split(line.substr(3), ' '), {}});
        } else if (open) {
            blocks.back().lines.push_back(line);
        }
    }
    CHECK_MESSAGE(!open, "a code block is not closed");
    return blocks;
}

void save(const Block& block, const std::string& folder) {
    if (!block.file_name().empty()) write_file(folder + "/" + block.file_name(), join(block.lines, "\n") + "\n");
}

bool lacks_tool(const std::string& command) { return command.starts_with("$ pdflatex") && is_left_out("latex"); }

int run_session(const Names& lines, const std::string& folder, Programs programs) {
    const std::string path = programs == Programs::built ? "PATH=\"$0:$PATH\"; " : "";
    if (!lines.empty() && lacks_tool(lines[0])) return 1;
    int commands = 0;
    std::string output;
    for (const std::string& line : lines) {
        if (!line.starts_with("$ ")) {
            if (trim(line) != "...") CHECK_MESSAGE(has(output, line), "missing: ", line, "\nin:\n", output);
            continue;
        }
        const std::string command =
            replace_all(replace_all(line.substr(2), "./run ", "rbar "), "/usr/bin/python3", python());
        const Run result = run({"bash", "-c", path + command, RBAR_BIN_DIR}, "", folder);
        const std::size_t note = line.find("# exit ");
        output = result.out + result.err;
        CHECK_MESSAGE(result.code == (note == std::string::npos ? 0 : std::stoi(line.substr(note + 7))), line, "\n",
                      output);
        ++commands;
    }
    return commands;
}

/// The reference pages use the repository's files of claims. They get a copy, so that none can write to the original.
int run_reference_page(const std::string& page) {
    const std::string folder = page_folder();
    make_folder(folder + "/verify");
    fs::copy(RBAR_SOURCE_DIR "/verify/lemmas", folder + "/verify/lemmas");
    return run_page(page, folder);
}

}  // namespace

std::string page_folder() {
    std::string folder = scratch_path("page");
    make_folder(folder);
    return folder;
}

int run_page(const std::string& page, const std::string& folder, Programs programs) {
    INFO(page);
    int commands = 0;
    for (const Block& block : blocks_of(page)) {
        if (block.heading == Names{"console"}) {
            commands += run_session(block.lines, folder, programs);
        } else {
            save(block, folder);
        }
    }
    return commands;
}

void save_files(const std::string& page, const std::string& folder) {
    for (const Block& block : blocks_of(page)) save(block, folder);
}

void check_typeset(const std::string& log_path) {
    if (is_left_out("latex")) return;
    const std::string log = read(log_path);
    CHECK_MESSAGE(has(log, "Output written"), log);
    for (const char* fault : {"Overfull", "Float too large"}) CHECK_MESSAGE(!has(log, fault), log);
}

TEST_CASE("the examples in the manual work as shown") {
    const Names tested_alone{"tutorial.md", "referee.md", "student.md", "analyst.md"};
    CHECK(run_reference_page("README.md") > 0);
    for (const std::string& page : files_in(RBAR_SOURCE_DIR "/docs")) {
        const std::string name = fs::path(page).filename();
        if (name.ends_with(".md") && !contains(tested_alone, name)) run_reference_page("docs/" + name);
    }
}

}  // namespace rbar::test

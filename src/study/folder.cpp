#include "rbar/study/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "base/descriptor.hpp"
#include "rbar/base/drafts.hpp"
#include "study/identity.hpp"

namespace rbar {

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int version = 1;

fs::directory_iterator entries(const std::string& folder) {
    std::error_code error;
    fs::directory_iterator first(folder, error);
    if (error) throw InputError(fmt::format("{}: cannot read: {}", printable(folder), error.message()));
    return first;
}

void check_is_unused(const std::string& path) {
    for (const fs::directory_entry& entry : entries(path)) {
        const std::string name = entry.path().filename();
        const bool ours = name == "fits" || name == "figures" || name == "fits.csv" || name == "results.json" ||
                          name == "slopes.tex" || name == "report.html";
        // Another shard may be setting the folder up at this moment.
        if (ours && !fs::exists(path + "/study.json")) {
            throw InputError(
                fmt::format("{} holds '{}' but no study.json, and will not be overwritten; choose another folder",
                            printable(path), name));
        }
    }
}

void check_is_same(const std::string& file, const json& wanted) {
    const json stored = json::parse(decode_text(read_file(file, 1 << 26)), nullptr, false);
    if (stored.is_discarded())
        throw InputError(printable(file) + " is not valid JSON; restore it, or choose another folder");
    if (!stored.is_object() || stored.value("format", json()) != "rbar-study")
        throw InputError(printable(file) + " is not a study of rbar's; choose another folder");
    if (stored.value("version", json()) != version)
        throw InputError(fmt::format("{} has version {}, and this release reads version {}", printable(file),
                                     stored.value("version", json()).dump(), version));
    const json changes = json::diff(stored.value("study", json()), wanted);
    if (changes.empty()) return;
    throw InputError(
        fmt::format("{} belongs to a different study: they differ in {}. Nothing was changed; choose another folder",
                    printable(file), printable(changes[0]["path"].get<std::string>())));
}

/// JSON writes what is not finite as null.
double number(const json& value) { return value.is_null() ? NAN : value.get<double>(); }

}  // namespace

std::string record_line(const FitRecord& record) {
    json experts = json::array();
    for (const ExpertValues& expert : record.experts)
        experts.push_back({{"beta0", expert.beta0}, {"values", expert.values}});
    const json line{{"fit", record.fit},   {"converged", record.converged},   {"on_bound", record.on_bound},
                    {"stop", record.stop}, {"iterations", record.iterations}, {"log_likelihood", record.log_likelihood},
                    {"experts", experts},  {"cells", record.cells},           {"measures", record.measures}};
    return line.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::optional<FitRecord> parse_record(std::string_view line) {
    try {
        const json read = json::parse(line);
        FitRecord record{read.at("fit"),  read.at("converged"),  read.at("on_bound"),
                         read.at("stop"), read.at("iterations"), number(read.at("log_likelihood"))};
        for (const json& expert : read.at("experts")) {
            record.experts.push_back({number(expert.at("beta0"))});
            for (const json& value : expert.at("values")) record.experts.back().values.push_back(number(value));
        }
        read.at("cells").get_to(record.cells);
        read.at("measures").get_to(record.measures);
        return record;
    } catch (const json::exception&) {
        return std::nullopt;
    }
}

struct StudyFolder::Journal {
    std::string path;
    std::mutex mutex;
    Descriptor file;
};

StudyFolder::StudyFolder(const Study& study, std::string path, const std::string& writer)
    : path_(std::move(path)), fits_(study.fits()) {
    make_folder(path_);
    check_folder_writable(path_);
    const std::string file = path_ + "/study.json";
    const json wanted = identity(study);
    if (!fs::exists(file)) {
        check_is_unused(path_);
        write_file(file, json{{"format", "rbar-study"}, {"version", version}, {"study", wanted}}.dump(
                             1, ' ', false, json::error_handler_t::replace) +
                             "\n");
    }
    check_is_same(file, wanted);
    make_folder(path_ + "/fits");
    const std::string name = path_ + "/fits/" + writer + ".jsonl";
    journal_.reset(
        new Journal{name, {}, Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666))});
    if (!journal_->file.is_open()) throw WriteError(name, errno);
}

StudyFolder::~StudyFolder() = default;

std::map<std::size_t, FitRecord> StudyFolder::records() const {
    std::map<std::size_t, FitRecord> all;
    for (const fs::directory_entry& entry : entries(path_ + "/fits")) {
        std::ifstream file(entry.path());
        for (std::string line; entry.path().extension() == ".jsonl" && std::getline(file, line);) {
            if (auto record = line.empty() ? std::nullopt : parse_record(line); record && record->fit < fits_)
                all.emplace(record->fit, std::move(*record));
        }
    }
    return all;
}

void StudyFolder::store(const FitRecord& record) {
    // The line break comes first, so that a line that was cut short cannot spoil the next.
    const std::string line = "\n" + record_line(record);
    const std::lock_guard lock(journal_->mutex);
    if (!journal_->file.write(line)) throw WriteError(journal_->path, errno);
}

}  // namespace rbar

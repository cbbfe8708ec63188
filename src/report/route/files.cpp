#include "rbar/base/files.hpp"
#include "rbar/report/route.hpp"

namespace rbar {

void prepare_route_folder(const std::string& folder) {
    make_folder(folder);
    for (const char* name :
         {"results.json", "results.txt", "learning.svg", "learning.png", "routing.svg", "routing.png"})
        check_writable(folder + "/" + name);
    check_figure_path(folder + "/learning.svg");
}

void write_route_files(const RouteResults& results, const std::string& folder) {
    write_file(folder + "/results.json", route_json(results));
    write_file(folder + "/results.txt", route_text(results));
    const Figure learning = learning_figure(results), routing = routing_figure(results);
    for (const char* extension : {".svg", ".png"}) {
        write_figure(learning, folder + "/learning" + extension);
        write_figure(routing, folder + "/routing" + extension);
    }
}

}  // namespace rbar

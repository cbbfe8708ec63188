#include "network.hpp"

#include "streams.hpp"

namespace rbar::route {

bool Network::has_encoder(const Task& task, const RouterSettings& settings) {
    return task.parts > 1 || settings.module == "coded";
}

Network::Network(const Task& task, const RouterSettings& settings, std::unique_ptr<Router> router, std::uint64_t seed)
    : router_(std::move(router)), random_(seed, {module_stream}), router_random_(seed, {router_stream}) {
    constexpr int encoder_widths[] = {64, 32};
    const bool encodes = has_encoder(task, settings);
    int inputs = task.width;
    for (const int width : std::span(encoder_widths, encodes ? 2 : 0)) {
        encoder_.push_back(weights_.linear(inputs, width, random_));
        inputs = width;
    }
    for (int layer = 0; layer < settings.layers; ++layer) {
        const int outputs = encodes || layer + 1 < settings.layers ? settings.width : task.outputs;
        layers_.push_back({{layer, layer == 0 ? task.parts : 1, inputs, outputs},
                           make_modules(settings.module, inputs, settings.width, outputs, weights_, random_)});
        inputs = outputs;
    }
    add_modules(settings.modules);
}

Network::Head Network::add_head(const Task& task) {
    Head head;
    if (!encoder_.empty()) head.output = weights_.linear(layers_.back().shape.outputs, task.outputs, random_);
    if (!task.classifies) {
        head.log_deviation = &weights_.add(Matrix::Constant(1, 1, std::log(task.deviation.value_or(1))));
        head.log_deviation->frozen = task.deviation.has_value();
    }
    return head;
}

void Network::add_modules(int count) {
    for (const Layer& layer : layers_) {
        for (int j = 0; j < count; ++j) layer.modules->add_one(weights_, random_);
        router_->add_modules(layer.shape, count, weights_, router_random_);
    }
}

Var Network::forward(Pass& pass, Matrix inputs, const Head& head) {
    Var x = pass.tape.constant(std::move(inputs));
    if (!encoder_.empty()) x = encoder_[1](relu(encoder_[0](x)));
    for (const Layer& layer : layers_) {
        x = apply(layer, pass, x);
        const bool is_prediction = &layer == &layers_.back() && !head.output;
        if (layer.shape.parts == 1 && !is_prediction) x = relu(x);
    }
    return head.output ? (*head.output)(x) : x;
}

/// One input gives the weighted sum of the answers. Several give the mean over modules of ReLU(s(0) + s), where s(0)
/// is the plain mean of a module's answers, and s is the mean after weighting.
Var Network::apply(const Layer& layer, Pass& pass, Var inputs) {
    const int parts = layer.shape.parts;
    const std::vector<Var> answers = layer.modules->answers(inputs);
    pass.routings.push_back(router_->route(pass, {layer.shape.layer, parts, inputs, answers}));
    const Var weights = pass.routings.back().weights;
    const auto term = [&](int j) {
        const Var weight = column(weights, j);
        return parts == 1 ? answers[j] * weight : relu(weighted_pool(answers[j], weight + 1.0, parts));
    };
    Var sum = term(0);
    for (int j = 1; j < std::ssize(answers); ++j) sum = sum + term(j);
    return parts == 1 ? sum : 1 / static_cast<double>(answers.size()) * sum;
}

}  // namespace rbar::route

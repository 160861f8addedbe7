#include "command.hpp"

namespace command {
namespace {

const Choices devices = {{"auto", xaccel::DEVICE_AUTO},
                         {"cpu", xaccel::DEVICE_CPU},
                         {"cuda", xaccel::DEVICE_CUDA},
                         {"opencl", xaccel::DEVICE_OPENCL}};

} // namespace

Subcommand::Subcommand(CLI::App& app, const std::string& name, const std::string& description,
                       const std::function<void(Run&)>& body)
    : options(*app.add_subcommand(name, description))
{
    addChoice("--device", devices, state_->run.device, "What computes");
    options.add_flag("--json", state_->run.json, "Print one JSON object");
    options.callback([state = state_, body] {
        Run& run = state->run;
        if (!run.output.empty())
            resultFormat(run.output);
        for (const std::string* path : state->outputs)
            if (!path->empty())
                run.files.plan(*path);
        xaccel::setDevice(run.device);
        blaming(run.input, [&] { body(run); });
        run.files.commit();
        run.print();
    });
}

void Subcommand::addInput(const std::string& name, const std::string& description)
{
    addFile(name, state_->run.input, description)->required();
    addNumber("--repeat", state_->run.repeat, 1, 1000000,
              "Run this often, and report the shortest time");
}

void Subcommand::addResult(const std::string& description)
{
    addOutput("-o,--output", state_->run.output, description)->required();
    addOutput("--preview", state_->run.preview, "A picture of the result, for people");
}

// An empty name, as from a shell variable that is not set, must not pass for an absent option.
CLI::Option* Subcommand::addFile(const std::string& name, std::string& path,
                                 const std::string& description)
{
    return options.add_option(name, path, description)
        ->type_name("FILE")
        ->check([](const std::string& given) { return given.empty() ? "the name is empty" : ""; });
}

CLI::Option* Subcommand::addOutput(const std::string& name, std::string& path,
                                   const std::string& description)
{
    state_->outputs.push_back(&path);
    return addFile(name, path, description);
}

void Subcommand::addChoice(const std::string& name, const Choices& choices,
                           const std::function<void(int)>& choose, const std::string& description)
{
    const auto withHyphens = [](std::string word) {
        std::replace(word.begin(), word.end(), '_', '-');
        return word;
    };
    const auto lookUp = [choices, choose](const std::string& given) {
        for (const auto& [word, value] : choices)
            if (word == given)
                choose(value);
    };
    options.add_option_function<std::string>(name, lookUp, description)
        ->transform(CLI::IsMember(choices, withHyphens))
        ->default_str(choices.front().first);
}

void Subcommand::addChoice(const std::string& name, const Choices& choices, int& value,
                           const std::string& description)
{
    addChoice(
        name, choices, [&value](int chosen) { value = chosen; }, description);
}

} // namespace command

#include "command.hpp"

#include <opencv2/imgcodecs.hpp>

#include <regex>

namespace command {
namespace {

// In the order of xaccel::Device.
const xa_option device = {"device", xaccel::DEVICE_AUTO, XA_CHOICE("auto", "cpu", "cuda", "opencl"),
                          "What computes"};
const xa_option repeat = {"repeat", 1, XA_NUMBER(1, 1000000),
                          "Run this often, and report the shortest time"};
const xa_option palette = {"palette", PALETTE_COLORS, XA_CHOICE("colors", "indices"),
                           "What to read of an image with a palette"};

std::string withHyphens(std::string word)
{
    std::replace(word.begin(), word.end(), '_', '-');
    return word;
}

std::string flagOf(const xa_option& option, const std::string& prefix = "--")
{
    return prefix + withHyphens(xa_option_keyword(&option));
}

// The conversion of a 64-bit limit to a double can round it out of its type.
template <typename T>
T limitOf(double limit)
{
    constexpr T highest = std::numeric_limits<T>::max();
    return std::is_integral_v<T> && limit >= static_cast<double>(highest) ? highest
                                                                          : static_cast<T>(limit);
}

template <typename T>
void addNumber(CLI::App& app, const xa_option& option, T& value)
{
    CLI::Option* flag = app.add_option(flagOf(option), value, option.help)
                            ->check(CLI::Range(limitOf<T>(option.low), limitOf<T>(option.high)));
    if (option.initial >= option.low && option.initial <= option.high)
        flag->capture_default_str();
}

// A word may be written with hyphens or with underscores.
void addChoice(CLI::App& app, const xa_option& option, int& value)
{
    std::vector<std::string> words(option.words, option.words + xa_word_count(&option));
    std::transform(words.begin(), words.end(), words.begin(), withHyphens);
    const auto choose = [words, &value](const std::string& given) {
        value = static_cast<int>(std::find(words.begin(), words.end(), given) - words.begin());
    };
    app.add_option_function<std::string>(flagOf(option), choose, option.help)
        ->transform(CLI::IsMember(words, withHyphens))
        ->default_str(words[value]);
}

} // namespace

Subcommand::Subcommand(CLI::App& parent, const std::string& name, const std::string& description,
                       const std::function<void(Run&)>& body)
    : app(*parent.add_subcommand(name, description))
{
    addOption(device, state_->run.device);
    app.add_flag("--json", state_->run.json, "Print one JSON object");
    app.callback([state = state_, body] {
        Run& run = state->run;
        if (state->resultIsImage)
            resultFormat(run.output);
        else if (!run.output.empty() && cv::haveImageWriter(run.output))
            throw FileError(run.output, "is named as an image, but the result is a CSV table");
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
    addOption(repeat, state_->run.repeat);
}

void Subcommand::addStack(const std::string& description)
{
    addInput("IN", description);
    addSlices();
    addOption(palette, state_->run.inputs.palette);
}

void Subcommand::addSlices()
{
    state_->run.inputs.offersSlices = true;
    app.add_flag("--slices", state_->run.inputs.layout.isBatch,
                 "Take each page of a TIFF alone, not as a volume");
}

void Subcommand::addResult(const std::string& description)
{
    state_->resultIsImage = true;
    addTable(description);
}

void Subcommand::addTable(const std::string& description)
{
    addOutput("-o,--output", state_->run.output, description)->required();
    addOutput("--preview", state_->run.preview, "A picture of the result, for people");
}

// An empty name, as from a shell variable that is not set, must not pass for an absent option.
CLI::Option* Subcommand::addFile(const std::string& name, std::string& path,
                                 const std::string& description)
{
    return app.add_option(name, path, description)
        ->type_name("FILE")
        ->check([](const std::string& given) { return given.empty() ? "the name is empty" : ""; });
}

CLI::Option* Subcommand::addOutput(const std::string& name, std::string& path,
                                   const std::string& description)
{
    state_->outputs.push_back(&path);
    return addFile(name, path, description);
}

void Subcommand::addSpacing(double& x, double& y, double& z)
{
    for (const char* name : {"--spacing-x", "--spacing-y", "--spacing-z"})
        drop(name);
    const auto set = [&x, &y, &z, &run = state_->run](const std::vector<double>& given) {
        if (given.size() < 2 || given.size() > 3)
            throw CLI::ValidationError("--spacing", "must be X,Y or X,Y,Z");
        run.lacksSpacingZ = given.size() == 2;
        std::tie(x, y, z) = std::tuple(given[0], given[1], run.lacksSpacingZ ? z : given[2]);
    };
    // Z can only follow a comma: after two numbers and a space may come the input's name.
    app.add_option_function<std::vector<double>>("--spacing", set,
                                                 "A pixel's width and height, and a slice's depth")
        ->delimiter(',')
        ->expected(2)
        ->allow_extra_args(false)
        ->take_all()
        ->option_text("X,Y[,Z]")
        ->check(CLI::PositiveNumber);
}

void Subcommand::addConnectivity(int& neighbours, const std::string& usual)
{
    drop("--connectivity");
    app.add_option("--connectivity", neighbours, "A pixel's neighbours; by default " + usual)
        ->check(CLI::IsMember({4, 8, 6, 18, 26}));
}

void Subcommand::addOption(const xa_option& option, bool& value)
{
    if (!value) {
        app.add_flag(flagOf(option), value, option.help);
        return;
    }
    app.add_flag_callback(
        flagOf(option, "--no-"), [&value] { value = false; },
        std::string("Turn off: ") + option.help);
}

void Subcommand::addOption(const xa_option& option, int& value)
{
    if (option.kind == XA_OPTION_CHOICE)
        addChoice(app, option, value);
    else
        addNumber(app, option, value);
}

void Subcommand::addOption(const xa_option& option, int64& value)
{
    addNumber(app, option, value);
}

void Subcommand::addOption(const xa_option& option, double& value)
{
    addNumber(app, option, value);
}

void readIntegersAsDecimal(CLI::App& app)
{
    const auto withoutZeros = [](const std::string& number) {
        return std::regex_replace(number, std::regex("^([-+]?)0+(?=[0-9])"), "$1");
    };
    for (CLI::App* subcommand : app.get_subcommands({}))
        for (CLI::Option* option : subcommand->get_options())
            if (option->get_type_name().rfind("INT", 0) == 0)
                option->transform(withoutZeros);
}

} // namespace command

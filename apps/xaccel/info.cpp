#include "command.hpp"

#include <opencv2/xaccel/xa_core.h>

#include <iostream>

namespace command {
namespace {

nlohmann::ordered_json describe(xa_device device)
{
    char text[512];
    std::vector<std::string> models;
    while (xa_device_describe(device, static_cast<int32_t>(models.size()), text, sizeof text) ==
           XA_OK)
        models.emplace_back(text);
    nlohmann::ordered_json description = {{"available", !models.empty()}, {"devices", models}};
    if (models.empty())
        description["reason"] = text;
    return description;
}

void printInfo(const std::string& wanted, bool json)
{
    nlohmann::ordered_json report;
    for (const xa_device device : {XA_DEVICE_CPU, XA_DEVICE_CUDA, XA_DEVICE_OPENCL})
        if (wanted == "auto" || wanted == xa_device_name(device))
            report[xa_device_name(device)] = describe(device);
    if (json) {
        std::cout << report << '\n';
        return;
    }
    for (const auto& [name, description] : report.items()) {
        for (const std::string model : description["devices"])
            std::cout << name << ": " << model << '\n';
        if (description.contains("reason"))
            std::cout << name << ": missing (" << description["reason"].get<std::string>() << ")\n";
    }
}

} // namespace

void addInfo(CLI::App& app)
{
    CLI::App* info =
        app.add_subcommand("info", "List the back ends and devices, and why one is missing");
    const CLI::Option* device = info->add_option("--device", "Only this back end")
                                    ->check(CLI::IsMember({"auto", "cpu", "cuda", "opencl"}))
                                    ->default_str("auto");
    const CLI::Option* json = info->add_flag("--json", "Print one JSON object");
    info->callback([=] { printInfo(device->as<std::string>(), json->count() > 0); });
}

} // namespace command

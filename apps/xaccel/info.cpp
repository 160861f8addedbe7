// xaccel info: the back ends and devices found, and why one is missing.
#include "command.hpp"

#include <opencv2/xaccel/xa_core.h>

namespace command {
namespace {

Json describe(xa_device device)
{
    char text[512];
    Json models = Json::array();
    while (xa_device_describe(device, static_cast<int32_t>(models.size()), text, sizeof text) ==
           XA_OK)
        models.push_back(text);
    Json description = {{"available", !models.empty()}, {"devices", models}};
    if (models.empty())
        description["reason"] = text;
    return description;
}

std::string inWords(const Json& description)
{
    std::string models;
    for (const std::string model : description["devices"])
        models += (models.empty() ? "" : "; ") + model;
    return models.empty() ? "missing (" + description["reason"].get<std::string>() + ")" : models;
}

void listDevices(Run& run)
{
    for (const xa_device device : {XA_DEVICE_CPU, XA_DEVICE_CUDA, XA_DEVICE_OPENCL})
        if (run.device == XA_DEVICE_AUTO || run.device == device)
            run.report[xa_device_name(device)] =
                run.json ? describe(device) : Json(inWords(describe(device)));
}

} // namespace

void addInfo(CLI::App& app)
{
    const Subcommand info(app, "info", "List the back ends and devices, and why one is missing",
                          listDevices);
}

} // namespace command

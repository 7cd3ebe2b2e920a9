find_package(Fontconfig REQUIRED)
saccade_module(output USES base image PUBLIC nlohmann_json::nlohmann_json PRIVATE Cairo Fontconfig::Fontconfig PugiXml Zip)

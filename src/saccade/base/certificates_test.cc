#include "saccade/base/certificates.h"

#include <gmock/gmock.h>

#include "saccade/base/text.h"
#include "saccade/testing/fixtures.h"

namespace saccade {
namespace {

using ::testing::HasSubstr;

TEST(Certificates, ReadsAFingerprintAsToolsAndBrowsersShowIt) {
  const std::vector<std::string> pairs(32, "A7");
  const std::string plain = join(pairs, ":");
  const std::vector<std::string> forms{plain, lower(join(pairs, "")), join(pairs, " ") + "\r\n",
                                       "sha256 Fingerprint=" + plain, "SHA-256:" + plain};
  for (const std::string& form : forms) EXPECT_EQ(parse_fingerprint(form), plain);
  for (const std::string& wrong : {std::string(), plain.substr(0, 59), plain + ":00", "G" + plain.substr(1)})
    EXPECT_THAT(testing::error_of([&] { parse_fingerprint(wrong); }), HasSubstr("64 hexadecimal digits"));
  EXPECT_GT(testing::fuzz(forms, [](const std::string& text) { EXPECT_EQ(parse_fingerprint(text).size(), 95U); }), 0);
}

TEST(Certificates, TheTrustStoreIsTheSystemsUnlessTheEnvironmentNamesAnother) {
  const testing::ScopedVariable file("SSL_CERT_FILE", ""), folder("SSL_CERT_DIR", "");
  EXPECT_THAT(system_trust_store().file, ::testing::MatchesRegex("(/etc/.*)?"));
  EXPECT_EQ(system_trust_store().folder, "/etc/ssl/certs");
  const testing::ScopedVariable own_file("SSL_CERT_FILE", "a.pem"), own_folder("SSL_CERT_DIR", "b");
  EXPECT_EQ(system_trust_store().file + " " + system_trust_store().folder, "a.pem b");
}

}  // namespace
}  // namespace saccade

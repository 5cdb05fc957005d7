package io.tieout.integration.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.restassured.response.Response;
import io.tieout.testbed.TestHost;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cases that Keycloak cannot produce: malformed tokens, an outage, and the requests sent. */
class OidcProtocolIT {
  private static final MockIdentityProvider PROVIDER = new MockIdentityProvider();
  private static final PackagedService COORDINATOR =
      Deployment.SHARED.newCoordinator(
          Map.of(
              "TIEOUT_OIDC_ISSUER",
              PROVIDER.issuer,
              "TIEOUT_OIDC_CLIENT_SECRET",
              "client:s3cret",
              "QUARKUS_LOG_LEVEL",
              "DEBUG"));

  @BeforeAll
  static void startCoordinatorDuringProviderOutage() throws GeneralSecurityException {
    COORDINATOR.start();
    COORDINATOR.awaitReady();

    assertThat(requestStatus(Deployment.TOKEN)).isEqualTo(200);
    assertThat(requestStatus("an-invalid-static-token")).isEqualTo(401);
    assertThat(requestStatus(PROVIDER.signToken(PROVIDER.createClaims()))).isEqualTo(503);
    assertThat(COORDINATOR.createRequest().get("/console/sign-in/start").statusCode())
        .isEqualTo(503);
  }

  @BeforeEach
  void endProviderOutage() {
    PROVIDER.available = true;
    PROVIDER.metadataOverrides = Map.of();
  }

  @AfterAll
  static void stopCoordinator() {
    COORDINATOR.process.terminate();
  }

  @Test
  void rejectsTokenWithInvalidClaimOrSignature() throws GeneralSecurityException {
    ObjectNode valid = PROVIDER.createClaims();

    assertThat(requestStatus(PROVIDER.signToken(valid))).isEqualTo(200);
    assertThat(
            List.of(
                PROVIDER.signToken(
                    valid.deepCopy().put("exp", Instant.now().getEpochSecond() - 600)),
                PROVIDER.signToken(valid.deepCopy().without("exp")),
                PROVIDER.signToken(valid.deepCopy().without("aud")),
                PROVIDER.signToken(valid.deepCopy().without("sub")),
                PROVIDER.signToken(valid.deepCopy().put("iss", PROVIDER.issuer + "-other")),
                PROVIDER.signToken(valid, MockIdentityProvider.generateKeyPair()),
                PROVIDER.encodeUnsignedToken("none", valid) + ".",
                PROVIDER.encodeUnsignedToken("none", valid) + ".AA",
                "not.a.token"))
        .allSatisfy(token -> assertThat(requestStatus(token)).isEqualTo(401));
  }

  @Test
  void reloadsKeysAfterRotation() throws GeneralSecurityException {
    String oldToken = PROVIDER.signToken(PROVIDER.createClaims());
    assertThat(requestStatus(oldToken)).isEqualTo(200);

    PROVIDER.rotateKey();

    assertThat(requestStatus(PROVIDER.signToken(PROVIDER.createClaims()))).isEqualTo(200);
    assertThat(requestStatus(oldToken)).isEqualTo(401);
  }

  /** Okta rejects a token request that identifies the client in both ways. */
  @Test
  void sendsClientIdOnlyInBasicAuthenticationAndLogsNoCredentials()
      throws GeneralSecurityException {
    String credentials =
        Base64.getEncoder().encodeToString("tieout-console:client%3As3cret".getBytes(UTF_8));

    Response callback = signIn(UnaryOperator.identity());

    assertThat(callback.statusCode()).isEqualTo(303);
    assertThat(PROVIDER.tokenRequestAuthorization).isEqualTo("Basic " + credentials);
    assertThat(PROVIDER.tokenRequestBody)
        .contains("code_verifier=")
        .doesNotContain("client_id", "client_secret");
    assertThat(COORDINATOR.process.readOutput())
        .doesNotContain(credentials, "client:s3cret", callback.cookie(SignInIT.TOKEN_COOKIE));
  }

  @Test
  void rejectsIdTokenForAnotherClientOrIssuer() throws GeneralSecurityException {
    SignInIT.assertSignInRejected(
        signIn(claims -> claims.put("aud", "other-app")), "ID token is invalid");
    SignInIT.assertSignInRejected(
        signIn(claims -> claims.put("iss", PROVIDER.issuer + "-other")), "ID token is invalid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"authorization_endpoint", "token_endpoint", "jwks_uri"})
  void rejectsEndpointWithoutHttps(String name) {
    // The mock's own address, in a notation that is not exempt from HTTPS.
    String url = PROVIDER.issuer.replace(TestHost.LOOPBACK, "[::ffff:" + TestHost.LOOPBACK + "]");
    PROVIDER.metadataOverrides = Map.of(name, url + "/keys");

    // The forwarded host selects the https tenant, which no other test has cached.
    Response start =
        SignInIT.createBrowserRequest(COORDINATOR)
            .header("X-Forwarded-Host", "tieout.invalid")
            .get("/console/sign-in/start");

    assertThat(start.statusCode()).isEqualTo(400);
    assertThat(start.asString()).contains(name + "</code> must be an https:// URL");
  }

  /** Returns the response to the callback. */
  private static Response signIn(UnaryOperator<ObjectNode> modifyIdToken)
      throws GeneralSecurityException {
    Response start = SignInIT.createBrowserRequest(COORDINATOR).get("/console/sign-in/start");
    ObjectNode idToken =
        PROVIDER
            .createClaims()
            .put("aud", KeycloakServer.CLIENT_ID)
            .put("nonce", getRedirectParameter(start, "nonce"));
    PROVIDER.tokenResponse =
        idToken
            .objectNode()
            .put("id_token", PROVIDER.signToken(modifyIdToken.apply(idToken)))
            .put("access_token", PROVIDER.signToken(PROVIDER.createClaims()))
            .toString();
    return SignInIT.createBrowserRequest(COORDINATOR)
        .cookies(start.cookies())
        .get("/console/sign-in/callback?code=any&state=" + getRedirectParameter(start, "state"));
  }

  private static String getRedirectParameter(Response redirect, String name) {
    return redirect.header("Location").replaceFirst(".*&" + name + "=([^&]*).*", "$1");
  }

  private static int requestStatus(String token) {
    return Deployment.createApiRequest(COORDINATOR, token).get().statusCode();
  }
}

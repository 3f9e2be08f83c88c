/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm run types` checks them; doing it again here would double the time of `npm start`.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
};

export default config;

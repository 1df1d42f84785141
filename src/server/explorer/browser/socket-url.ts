export const SOCKET_URL: string = new URL('graphql', location.href).href.replace(/^http/, 'ws');

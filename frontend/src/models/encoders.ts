import { answer, api, type Schemas } from "../api/client";

export type Encoder = Schemas["EncoderOut"];

/** A model knows an encoder from a folder by its title, since the path differs between machines. */
export const encoderNamed = (encoders: Encoder[], wanted: string | null | undefined) =>
  encoders.find(({ name }) => name === wanted) ?? encoders.find(({ title }) => title === wanted);

export const encoderOptions = (encoders: Encoder[]) =>
  encoders.map(({ name, title }) => ({ value: name, label: title }));

export const isInstalling = ({ installation }: Encoder) =>
  installation?.state === "queued" || installation?.state === "running";

export const downloadEncoder = (name: string) => answer(api.POST("/api/v1/encoders/download", { body: { name } }));

export const cancelDownload = (name: string) => answer(api.POST("/api/v1/encoders/cancel", { body: { name } }));

/** `name` is null for a model that is not in the list. */
export const addEncoderFolder = (path: string, name: string | null) =>
  answer(api.POST("/api/v1/encoders/folder", { body: { path, name } }));

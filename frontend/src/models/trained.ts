import { answer, api, rawBody, type Schemas } from "../api/client";

export type Model = Schemas["ModelOut"];
export type Outputs = Schemas["Meaning-Output"]["outputs"];

export const OUTPUTS: Record<Outputs, { label: string; description: string }> = {
  hazards: { label: "Hazards", description: "A logit for each stretch of time, as in MCAT and PORPOISE." },
  risk: { label: "A risk score", description: "One number. Higher means shorter survival." },
  survival: { label: "A survival score", description: "One number. Higher means longer survival." },
  classes: { label: "Classes", description: "Such as subtypes, or mutated and wild type." },
};

export const predicts = ({ meaning }: Model) =>
  meaning &&
  (meaning.outputs === "classes"
    ? `Tells apart ${meaning.classes.join(", ")}`
    : `Predicts survival, as ${OUTPUTS[meaning.outputs].label.toLowerCase()}`);

const inModel = (model_id: string) => ({ params: { path: { model_id } } });

export const uploadModel = (file: File) =>
  answer(api.POST("/api/v1/models/upload", { params: { query: { name: file.name } }, ...rawBody(file) }));

export const importModel = (path: string) => answer(api.POST("/api/v1/models", { body: { path } }));

export const changeModel = ({ id, name, meaning }: Model, changes: Partial<Schemas["ModelIn"]>) =>
  answer(api.PUT("/api/v1/models/{model_id}", { ...inModel(id), body: { name, meaning, ...changes } }));

export const deleteModel = (id: string) => answer(api.DELETE("/api/v1/models/{model_id}", inModel(id)));

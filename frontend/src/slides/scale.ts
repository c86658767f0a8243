import { magnification, number } from "../wording";

/** 20× is 0.5 µm per pixel, by convention. */
const MPP_AT_1X = 10;

export const mppAt = (magnification: number) => MPP_AT_1X / magnification;

export const magnificationAt = (mpp: number) => MPP_AT_1X / mpp;

export const describeScale = (mpp: number) => `${magnification(magnificationAt(mpp))} · ${number(mpp, 4)} µm/px`;

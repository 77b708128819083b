//! Brings the teacher's wide vectors down to our width.

use anyhow::{Context, Result};
use nalgebra::DMatrix;
use shared::kernels::{Matrix, normalise};

use crate::{
    recipes::initial::centre,
    unchecked::{View, product},
};

fn to_nalgebra(matrix: &Matrix) -> DMatrix<f64> {
    DMatrix::from_row_iterator(
        matrix.rows(),
        matrix.columns,
        matrix.values.iter().map(|&value| f64::from(value)),
    )
}

pub fn principal_components(mut vectors: Matrix, width: usize) -> Matrix {
    let rows = vectors.rows();
    centre(&mut vectors, rows);
    let view = View::from(&vectors);
    let eigen = to_nalgebra(&product(view.t(), view)).symmetric_eigen();
    let mut order: Vec<usize> = (0..vectors.columns).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let mut axes = Vec::new();
    for &axis in &order[..width] {
        axes.extend(eigen.eigenvectors.column(axis).iter().map(|&value| value as f32));
    }
    product(view, View::new(&axes, vectors.columns).t())
}

/// `vectors`, turned as one so that every `stride`th lies nearest its row of `onto` (the orthogonal
/// Procrustes problem), and then at length 1. `onto` may be narrower.
pub fn rotate(vectors: &Matrix, stride: usize, onto: &Matrix) -> Result<Matrix> {
    let rows = vectors.values.chunks_exact(vectors.columns).step_by(stride);
    let sample: Vec<f32> = rows.flatten().copied().collect();
    let overlap = product(View::new(&sample, vectors.columns).t(), onto.into());
    let svd = to_nalgebra(&overlap).svd(true, true);
    let (left, right) = svd.u.zip(svd.v_t).context("the teacher's vectors have no basis")?;
    let by_column: Vec<f32> = (left * right).iter().map(|&value| value as f32).collect();
    let mut turned = product(vectors.into(), View::new(&by_column, vectors.columns).t());
    for row in turned.values.chunks_exact_mut(onto.columns) {
        normalise(row);
    }
    Ok(turned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_on_a_line_keep_their_distances_in_one_component() {
        let line = Matrix { columns: 2, values: vec![1.0, 1.0, 4.0, 5.0, 7.0, 9.0] };
        let found = principal_components(line, 1).values;
        assert!(
            found
                .iter()
                .zip([5.0, 0.0, 5.0])
                .all(|(found, expected)| (found.abs() - expected).abs() < 1e-4)
        );
    }

    #[test]
    fn a_quarter_turn_is_undone() {
        let onto = Matrix { columns: 2, values: vec![1.0, 0.0, 0.6, 0.8] };
        let found =
            rotate(&Matrix { columns: 2, values: vec![0.0, 2.0, -0.8, 0.6] }, 1, &onto).unwrap();
        assert!(
            found
                .values
                .iter()
                .zip(&onto.values)
                .all(|(found, expected)| (found - expected).abs() < 1e-4)
        );
    }
}
